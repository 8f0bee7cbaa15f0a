#include "r9k/chat/common_words.h"

#include <algorithm>

#include "r9k/chat/fold.h"
#include "r9k/name_set.h"
#include "text/lines.h"
#include "text/utf8.h"

namespace unsaid::r9k::chat {
namespace {

// The words that hold a sentence together, then everyday ones, then those of chat and of computers.
// Adding one is safe for stored history, because each line is also remembered as it was said.
constexpr std::string_view english_words = R"(
about above across after again against ago all almost alone along already also although always am
among an and another any anybody anymore anyone anything anyway anywhere are aren around as at away
back be because been before behind being below best better between both but by can cannot cant could
couldn did didn didnt do does doesn doesnt doing don done dont down during each either else enough
even ever every everybody everyone everything few for from had has hasn have haven having he her here
hers him his how however id if ill im in inside instead into is isn isnt it its itself ive just least
less like ll many may maybe me might mine more most much must my myself near neither never next no
nobody none nor not nothing now of off often on once one only onto or other others our ours out over
own per perhaps quite rather re really same she should shouldn since so some somebody someone
something sometimes somewhere soon still such than that thats the their them then there these they
this those though through till to too under unless until up upon us ve very via was wasn we well were
what whatever whats when where whether which while who whole whom whose why will with within without
won wont would wouldn yes yet you your yours yourself

aint arent couldnt hadn hadnt hasnt havent mustn nowhere shouldnt wasnt weren werent wouldnt

zero two three four five six seven eight nine ten first second third last half

able add answer ask asked bad big bit black blue book box boy break bring broke broken buy call called
came car care case cat change check child city clean clear close cold come comes coming cool course
cut dark day days dead different dog door easy eat empty end fact fail failed false far fast feel find
fine fire fix fixed follow food found free friend full fun game games gave get gets getting girl give
go god goes going gone good got great green group guess guy guys hand happen happened happy hard hate
head hear help high hold home hope hot hour house idea job keep kind knew know known large late later
learn leave left let life light line list little live long look looking looks lost lot love low luck
made make makes making man matter mean means mind minute miss money month morning move music name need
needs new news nice night normal number old open order part people person pick place play point power
pretty probably problem put question quick quit read ready real reason red remember right room run
running runs sad safe said saw say says school see seem seems seen send set short show side simple
sleep slow small sound start started stay stop story stuff sure take talk team tell thing things think
thought time times today told tomorrow took top tried true try trying turn type understand use used
uses using wait want wanted wants watch water way week went white win wish word words work worked
working works world write wrong year years

afk ah anon brb btw bye cheers damn dude eh guest ha haha heh hehe hello hey hi hm hmm huh idk imo lmao
lol meh nah newbie noob nope np oh ok okay omg oops please pls plz sorry thank thanks thx ty uh um ur
welcome wow wtf ya yay yeah yep yo yup

account admin app apt bash boot bot browser bug build card cd channel chat click client code command
computer config copy data debian default delete desktop device disk download drive driver edit email
error file files firefox folder git gnome google grub host image info install installed internet irc
java kde kernel key keyboard laptop link linux load local log login mac mail memory menu message mode
mount mouse net network nick null package page panel partition password pc phone port print program
python reboot remove restart root save screen script search server setup shell site software source
ssh sudo support system terminal test text ubuntu unix update upgrade usb user users version video web
wifi window windows wine wireless
)";

NameSet read_words() {
  NameSet set;
  set.reserve(3000);  // About as many as the lists hold.
  for (std::string_view rest = english_words; !rest.empty();) set.add(text::take_word(rest));
  std::string folded;
  for (const std::string_view language : other_languages()) {
    fold(language, folded);
    for (std::string_view rest = folded; !rest.empty();) set.add(text::take_word(rest));
  }
  return set;
}

}  // namespace

bool is_common_word(std::string_view word) {
  static const NameSet set = read_words();
  return text::count_characters(word) == 1 || std::ranges::all_of(word, text::is_digit) ||
         set.contains(word);
}

}  // namespace unsaid::r9k::chat
