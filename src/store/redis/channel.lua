-- Every call on a channel's hash. It holds no policy. docs/http.md lists the fields.
--
-- ARGV: deadline, stamp, whether to stamp a new hash, caller, serial, the writer to record, step,
-- then the step's arguments for each item in turn. It returns the step's results for each item.
-- An empty string stands for none.

local key = KEYS[1]
local deadline, stamp, may_stamp, caller, serial, writer, step_name = unpack(ARGV, 1, 7)
local call = redis.call

local clock = call('TIME')
local now = tonumber(clock[1])
if now * 1000 + clock[2] / 1000 > tonumber(deadline) then
  return redis.error_reply('LATE it answers too slowly')
end

local function get(field)
  return call('HGET', key, field) or ''
end

-- Fields that perish. Redis 7.0 can only expire whole keys, so their values start with the time
-- at which they may go, and their names wait in a queue.

local to_queue, queue_until = {}, 0

local function enqueue(field, time)
  to_queue[#to_queue + 1] = field
  queue_until = math.max(queue_until, time)
end

local function put_perishable(field, lifetime, value)
  local time = now + lifetime
  if call('HSET', key, field, string.format('%d ', time) .. value) == 1 then
    enqueue(field, time)
  end
end

-- The entry at the head of the queue, if it is due.
local function next_due()
  local head = tonumber(get('head')) or 1
  local entry = get('q' .. head)
  if entry == '' then return end
  local due, fields = cmsgpack.unpack(entry)
  if due <= now then return head, fields end
end

-- Frees up to `most` entries, and adds one for the fields that are new or still in use.
local function turn_queue(most)
  while most > 0 and #to_queue < 5000 do
    local place, fields = next_due()
    if not place then break end
    for _, field in ipairs(fields) do
      local time = tonumber(get(field):match('^%d+')) or 0
      if time > now then enqueue(field, time) else call('HDEL', key, field) end
    end
    call('HDEL', key, 'q' .. place)
    call('HSET', key, 'head', place + 1)
    most = most - 1
  end
  if #to_queue == 0 then return end
  call('HSET', key, 'q' .. call('HINCRBY', key, 'tail', 1), cmsgpack.pack(queue_until, to_queue))
end

-- Lines: when one was last said, then any message that it came with. One that was last said at
-- `horizon` or before has expired.

local function read_line(value, horizon)
  local last, message = value:match('^(%S+) ?(.*)')
  last = tonumber(last)
  return last ~= nil and (horizon == '' or last > tonumber(horizon)), last, message
end

local function write_line(command, form, time, message)
  return call(command, key, form, message == '' and time or time .. ' ' .. message)
end

local function find_line(form, horizon)
  return read_line(form == '' and '' or get(form), horizon)
end

-- The verdict on a line, and what is known of its forms. 'o' keeps a message's own text.
local function judge(as_said, bare, horizon, message)
  local first, second = {find_line(as_said, horizon)}, {find_line(bare, horizon)}
  if not first[1] and not second[1] then return 'k', first, second end
  local own = first[1] and first[3] == message or second[1] and second[3] == message
  return own and message ~= '' and 'o' or 'b', first, second
end

local function note(form, time, message, known, last, its_message)
  if form == '' then return end
  if not known then
    write_line('HSET', form, time, message)
  elseif tonumber(time) > last then
    write_line('HSET', form, time, its_message)
  end
end

-- Receipts: the history's verdict in one letter, then the answer.

local function find_receipt(ticket, time)
  if ticket == '' then return '' end
  local expires, receipt = get(ticket):match('^%d+ (%S+) (.*)')
  if not expires or tonumber(expires) <= tonumber(time) then return '' end
  return receipt, expires
end

local function put_receipt(ticket, time, expires, receipt)
  if ticket == '' then return '' end
  put_perishable(ticket, expires - time, expires .. ' ' .. receipt)
  return receipt
end

-- Standings. One that holds only a pardon may go 30 days after it, and 'due' says when to look.

local function end_of_pardon(standing)
  local pardoned_at = standing:match('^0 0 0 0 (%d+)$')
  return pardoned_at and math.ceil(pardoned_at / 1000) + 30 * 86400
end

local function look_again_at(time)
  if time and time < (tonumber(get('due')) or math.huge) then
    call('HSET', key, 'due', string.format('%d', time))
  end
end

local function put_standing(person, standing)
  if standing == '' then call('HDEL', key, person) else call('HSET', key, person, standing) end
  look_again_at(end_of_pardon(standing))
end

local function is_pardon_due()
  return (tonumber(get('due')) or math.huge) <= now
end

-- Frees what has expired among the next fields, and returns the cursor of the rest.
local function free_some(cursor, horizon)
  local page = call('HSCAN', key, cursor, 'MATCH', '[lp]*', 'COUNT', 4000)
  for i = 1, #page[2], 2 do
    local field, value = page[2][i], page[2][i + 1]
    if field:sub(1, 1) == 'l' then
      if not read_line(value, horizon) then call('HDEL', key, field) end
    elseif (end_of_pardon(value) or math.huge) <= now then
      call('HDEL', key, field)
    else
      look_again_at(end_of_pardon(value))
    end
  end
  return page[1]
end

-- Whether a stamp is of the caller's secret, and of its versions or earlier ones.
local function is_usable(stored)
  if stored == stamp then return true end
  local tag, format, rules = stored:match('^(%x+) ?(%d*) ?(%d*)$')
  local own_tag, own_format, own_rules = stamp:match('^(%x+) (%d+) (%d+)$')
  return tag == own_tag and (tonumber(format) or 1) <= tonumber(own_format) and
         (tonumber(rules) or 1) <= tonumber(own_rules)
end

local found = call('HMGET', key, 'stamp', caller, 'writer')
local is_ours = found[1] and is_usable(found[1])

-- The steps: the number of arguments, the kind, and what it does with one item. One that 'writes'
-- happens once. One for 'upkeep' is safe to repeat, and leaves alone a hash that is not ours.

local steps = {}

steps.look_up = {7, 'reads', function(as_said, bare, horizon, time, message, ticket, person)
  local verdict = judge(as_said, bare, horizon, message)
  return verdict, (find_receipt(ticket, time)), person ~= '' and get(person) or ''
end}

steps.record = {7, 'writes', function(as_said, bare, horizon, time, message, ticket, expires)
  local receipt = find_receipt(ticket, time)
  if receipt ~= '' then return receipt end
  -- Most lines are new and have one form, and then one call is enough.
  if bare == '' and write_line('HSETNX', as_said, time, message) == 1 then
    put_receipt(ticket, time, expires, 'k')
    return 'k'
  end
  local verdict, first, second = judge(as_said, bare, horizon, message)
  if verdict == 'b' then message = '' end
  note(as_said, time, message, first[1], first[2], first[3])
  note(bare, time, message, second[1], second[2], second[3])
  put_receipt(ticket, time, expires, verdict == 'b' and 'b' or 'k')
  return verdict
end}

-- `wanted` is '=' to leave the standing as it is.
steps.settle = {8, 'writes', function(person, expected, wanted, time, ticket, expires, verdict,
                                      answer)
  local standing = get(person)
  local receipt, its_end = find_receipt(ticket, time)
  if #receipt > 1 then return 'y', receipt, standing end
  if wanted ~= '=' then
    if expected ~= standing then return 'n', receipt, standing end
    put_standing(person, wanted)
    standing = wanted
  end
  if receipt ~= '' then verdict, expires = receipt, its_end end
  return 'y', put_receipt(ticket, time, expires, verdict .. answer), standing
end}

steps.add = {3, 'writes', function(form, time, horizon)
  if call('HSETNX', key, form, time) == 0 then note(form, time, '', find_line(form, horizon)) end
end}

steps.forget = {2, 'writes', function(as_said, bare)
  return call('HDEL', key, as_said, bare) > 0 and 'y' or 'n'
end}

steps.sweep = {2, 'upkeep', function(cursor, horizon)
  return is_ours and free_some(cursor, horizon) or '0'
end}

-- Gives the writer, the number of fields, and whether something other than lines is due.
steps.inspect = {1, 'upkeep', function()
  if not is_ours then return '', 0, 'n' end
  local fields = call('HLEN', key)
  return get('writer'), fields, (next_due() or is_pardon_due() or fields <= 4) and 'y' or 'n'
end}

-- Gives the cursor of the fields that are left, and whether more of the queue is due.
steps.tidy = {4, 'upkeep', function(cursor, horizon, expected_writer, new_writer)
  if not is_ours or get('writer') ~= expected_writer then return '0', 'n' end
  local for_pardons = cursor == '0' and is_pardon_due()
  if for_pardons then call('HDEL', key, 'due') end
  if for_pardons or horizon ~= '' or cursor ~= '0' then cursor = free_some(cursor, horizon) end
  turn_queue(50)
  if new_writer ~= expected_writer then call('HSET', key, 'writer', new_writer) end

  local data = call('HLEN', key)
  for _, field in ipairs({'stamp', 'writer', 'head', 'tail'}) do
    data = data - call('HEXISTS', key, field)
  end
  if data == 0 then call('DEL', key) end
  return cursor, next_due() and 'y' or 'n'
end}

steps.upgrade = {1, 'upkeep', function(first_writer)
  if not is_ours then return end
  call('HSET', key, 'stamp', stamp)
  if first_writer ~= '' then call('HSETNX', key, 'writer', first_writer) end
end}

local arity, kind, step = unpack(steps[step_name])
if found[1] and not is_ours and kind ~= 'upkeep' then return 'foreign' end
if kind == 'writes' then
  if not found[1] and may_stamp == '' then return 'unstamped' end
  if found[1] ~= stamp then call('HSET', key, 'stamp', stamp) end

  -- A call that comes again has lost its reply, and gets that once more.
  local last_serial, last_results = (found[2] or ''):match('^%d+ (%d+) (.*)')
  if last_serial == serial then return (cmsgpack.unpack(last_results)) end
  if last_serial and tonumber(last_serial) > tonumber(serial) then return 'overtaken' end
end

local results, count = {}, 0
for i = 8, #ARGV, arity do
  local first, second, third = step(unpack(ARGV, i, i + arity - 1))
  results[count + 1], results[count + 2], results[count + 3] = first, second, third
  count = count + (third and 3 or first and 1 or 0)
end

if kind == 'writes' then
  -- As in Retention::after_write, logs never take a channel from a moderator.
  local may_replace = not found[3] or found[3]:match('^logs') or not writer:match('^logs')
  if writer ~= '' and writer ~= found[3] and may_replace then call('HSET', key, 'writer', writer) end

  -- Longer than any caller goes on trying.
  put_perishable(caller, 300, serial .. ' ' .. cmsgpack.pack(results))
  -- Freeing two entries for each that is added keeps up with any rate.
  if #to_queue > 0 then turn_queue(2) end
end
return results
