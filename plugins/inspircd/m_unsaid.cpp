// Channel mode +U for InspIRCd. This file only passes the server's events to a plugin::Gate.

#include "plugin/gate.h"
#include "plugin/server_api.h"
#include "store/address.h"
#include "text/printable.h"

namespace {

namespace plugin = unsaid::plugin;
using unsaid::moderation::Exemption;

unsaid::irc::Instant instant() {
  return std::chrono::steady_clock::now();
}

unsaid::irc::Now now() {
  return {instant(),
          std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now())};
}

void tell_opers(const std::string& notice) {
  ServerInstance->SNO.WriteGlobalSno('a', notice);
}

plugin::Setup read_setup(ConfigTag& tag) {
  const ServerConfig::ServerPaths& paths = ServerInstance->Config->Paths;
  const std::string store = tag.getString("store");
  const std::string config = tag.getString("config");
  const bool is_path =
      !store.empty() && unsaid::store::kind_of_store(store) == unsaid::store::StoreKind::file;
  return plugin::Setup::read(is_path ? paths.PrependData(store) : store,
                             config.empty() ? "" : paths.PrependConfig(config),
                             tag.getString("wait"));
}

class ModuleUnsaid final : public plugin::ServerModule {
 public:
  ModuleUnsaid()
      : ServerModule(
            "Adds channel mode U (unsaid), which blocks lines that have been said before. "
            "From unsaid " UNSAID_VERSION ".") {}

  void init() override { ServerInstance->Timers.AddTimer(this); }

  // A line that another module refuses has not been said, and one that it changes is judged as it
  // will be read.
  void Prioritize() override {
    ServerInstance->Modules.SetPriority(this, I_OnUserPreMessage, PRIORITY_LAST);
  }

  void ReadConfig(ConfigStatus& /*status*/) override {
    ConfigTag& tag = *ServerInstance->Config->ConfValue("unsaid");
    try {
      if (gate_) {
        gate_->configure(read_setup(tag));
      } else {
        gate_ = std::make_unique<plugin::Gate>(read_setup(tag));
      }
      has_new_settings_ = true;
    } catch (const std::exception& error) {
      const std::string cause = unsaid::text::printable(error.what());
      if (gate_) tell_opers("unsaid keeps its old settings: " + cause);
      refuse_settings("<unsaid>: " + cause);
    }
  }

  ModResult on_message(User* user, const MessageTarget& target,
                       const MessageDetails& details) override {
    // The server refuses a line that another module has emptied.
    if (target.type != MessageTarget::TYPE_CHANNEL || details.text.empty()) return MOD_RES_PASSTHRU;
    auto* const channel = target.Get<Channel>();
    ModResult result = MOD_RES_PASSTHRU;
    in_room(channel, [&](plugin::Room& room) {
      if (const auto reason = gate_->judge(room, speaker(user, channel), details.text, now())) {
        user->WriteNumeric(Numerics::CannotSendTo(channel, *reason));
        result = MOD_RES_DENY;
      }
    });
    return result;
  }

  void OnUserJoin(Membership* member, bool /*sync*/, bool /*created*/,
                  CUList& /*except*/) override {
    in_room(member->chan, [&](plugin::Room& room) { room.members().arrive(member->user->nick); });
  }

  void OnUserPart(Membership* member, std::string& /*reason*/, CUList& /*except*/) override {
    depart(*member);
  }

  void OnUserKick(User* /*source*/, Membership* member, const std::string& /*reason*/,
                  CUList& /*except*/) override {
    depart(*member);
  }

  void OnUserQuit(User* user, const std::string& /*reason*/,
                  const std::string& /*reason_for_opers*/) override {
    for (const Membership* const member : user->chans) depart(*member);
  }

  void OnUserPostNick(User* user, const std::string& old_nick) override {
    for (const Membership* const member : user->chans) {
      in_room(member->chan, [&](plugin::Room& room) {
        room.members().arrive(old_nick);  // In case the room has only now been opened.
        room.members().depart(old_nick, instant());
        room.members().arrive(user->nick);
      });
    }
  }

  void OnChannelDelete(Channel* channel) override {
    guarded([&] { gate_->close(channel->name); });
  }

  void on_tick() override {
    guarded([&] {
      // By now the module that provides accounts is loaded too.
      if (std::exchange(has_new_settings_, false)) gate_->check_exempt(has_accounts());
      gate_->tick(now());
    });
  }

  // An unload leaves the last commit to the store's thread, but an exit would cut that short.
  void OnShutdown(const std::string& /*reason*/) override {
    guarded([&] { gate_->drain(std::chrono::seconds(5)); });
  }

 private:
  /// Keeps any exception from the server, and passes on what the gate has for the opers.
  template <class Work>
  void guarded(Work work) {
    if (!gate_) return;
    try {
      work();
    } catch (const std::exception& error) {
      gate_->alarm().raise(error.what(), 0, instant());
    }
    for (const std::string& notice : gate_->alarm().take_notices()) tell_opers(notice);
  }

  /// Rooms follow the mode here, not as it changes, so it does not matter how it came to be set.
  template <class Work>
  void in_room(Channel* channel, Work work) {
    guarded([&] {
      if (!channel->IsModeSet(mode_)) {
        gate_->close(channel->name);
        return;
      }
      plugin::Room* room = gate_->room(channel->name);
      if (room == nullptr) {
        room = &gate_->open(channel->name);
        for (const auto& [user, member] : channel->GetUsers()) {
          if (!user->quitting) room->members().arrive(user->nick);
        }
      }
      work(*room);
    });
  }

  void depart(const Membership& member) {
    in_room(member.chan,
            [&](plugin::Room& room) { room.members().depart(member.user->nick, instant()); });
  }

  plugin::Speaker speaker(User* user, Channel* channel) {
    plugin::Speaker speaker{.user = {.nick = user->nick,
                                     .user = user_name(*user),
                                     .host = user->GetDisplayedHost(),
                                     .bot = user->IsModeSet(bot_mode_),
                                     .service = IS_SERVER(user) != nullptr || is_service(*user)},
                            .remote = IS_LOCAL(user) == nullptr};
    if (const std::string* const account = account_of(user)) speaker.user.account = *account;
    if (const Membership* const member = channel->GetUser(user)) {
      if (channel->GetPrefixValue(user) >= HALFOP_VALUE) speaker.user.modes += 'o';
      const PrefixMode* const voice = ServerInstance->Modes.FindPrefixMode('v');
      if (voice != nullptr && member->HasMode(voice)) speaker.user.modes += 'v';
    }

    const ModResult exemption = check_exemption(user, channel, "unsaid");
    if (exemption == MOD_RES_DENY) speaker.exemption = Exemption::refused;
    if (exemption == MOD_RES_ALLOW ||
        (!speaker.remote && user->IsOper() && user->HasPrivPermission("channels/ignore-unsaid"))) {
      speaker.exemption = Exemption::granted;
    }
    return speaker;
  }

  SimpleMode mode_{this, "unsaid", 'U'};
  UserModeReference bot_mode_{this, "bot"};
  std::unique_ptr<plugin::Gate> gate_;
  bool has_new_settings_ = false;
};

}  // namespace

MODULE_INIT(ModuleUnsaid)
