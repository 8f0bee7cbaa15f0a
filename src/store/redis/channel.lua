-- Every call on a channel's hash. It holds no policy. docs/http.md lists the fields.
--
-- ARGV: deadline, stamp, whether to stamp a new hash, caller, serial, step, then the step's
-- arguments for each item in turn. It returns the step's results for each item in turn.
-- An empty string stands for none.

local key = KEYS[1]
local deadline, stamp, may_stamp, caller, serial, step_name = unpack(ARGV, 1, 6)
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

-- Freeing two entries for each that is added keeps up with any rate.
local function turn_queue()
  local head, tail = tonumber(get('head')) or 1, call('HINCRBY', key, 'tail', 1)
  for place = head, math.min(head + 1, tail - 1) do
    local due, fields = cmsgpack.unpack(get('q' .. place))
    if due > now then break end
    for _, field in ipairs(fields) do
      local time = tonumber(get(field):match('^%d+')) or 0
      if time > now then enqueue(field, time) else call('HDEL', key, field) end
    end
    call('HDEL', key, 'q' .. place)
    call('HSET', key, 'head', place + 1)
  end
  call('HSET', key, 'q' .. tail, cmsgpack.pack(queue_until, to_queue))
end

-- Lines. One that was last said at `horizon` or before has expired.

local function is_after(last, horizon)
  return last ~= '' and (horizon == '' or tonumber(last) > tonumber(horizon))
end

local function is_known(form, horizon)
  return form ~= '' and is_after(get(form), horizon)
end

local function note(form, time, horizon)
  if form == '' or call('HSETNX', key, form, time) == 1 then return false end
  local last = get(form)
  if tonumber(time) > tonumber(last) then call('HSET', key, form, time) end
  return is_after(last, horizon)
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

local function put_standing(person, standing)
  if standing == '' then call('HDEL', key, person) else call('HSET', key, person, standing) end
end

-- The steps: the number of arguments, whether it only reads, and what it does with one item.

local steps = {}

steps.look_up = {6, true, function(as_said, bare, horizon, time, ticket, person)
  local known = is_known(as_said, horizon) or is_known(bare, horizon)
  return known and 'b' or 'k', (find_receipt(ticket, time)), person ~= '' and get(person) or ''
end}

steps.record = {6, false, function(as_said, bare, horizon, time, ticket, expires)
  local receipt = find_receipt(ticket, time)
  if receipt ~= '' then return receipt end
  local first, second = note(as_said, time, horizon), note(bare, time, horizon)
  local verdict = (first or second) and 'b' or 'k'
  put_receipt(ticket, time, expires, verdict)
  return verdict
end}

-- `wanted` is '=' to leave the standing as it is.
steps.settle = {8, false, function(person, expected, wanted, time, ticket, expires, verdict, answer)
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

steps.add = {2, false, function(form, time)
  note(form, time, '')
end}

steps.forget = {2, false, function(as_said, bare)
  return call('HDEL', key, as_said, bare) > 0 and 'y' or 'n'
end}

steps.sweep = {2, false, function(cursor, horizon)
  local page = call('HSCAN', key, cursor, 'MATCH', 'l*', 'COUNT', 4000)
  for i = 1, #page[2], 2 do
    if not is_after(page[2][i + 1], horizon) then call('HDEL', key, page[2][i]) end
  end
  return page[1]
end}

local arity, only_reads, step = unpack(steps[step_name])
local found = call('HMGET', key, 'stamp', caller)
if found[1] and found[1] ~= stamp then return 'foreign' end
if not only_reads then
  if not found[1] and may_stamp == '' then return 'unstamped' end
  if not found[1] then call('HSET', key, 'stamp', stamp) end

  -- A call that comes again has lost its reply, and gets that once more.
  local last_serial, last_results = (found[2] or ''):match('^%d+ (%d+) (.*)')
  if last_serial == serial then return (cmsgpack.unpack(last_results)) end
  if last_serial and tonumber(last_serial) > tonumber(serial) then return 'overtaken' end
end

local results, count = {}, 0
for i = 7, #ARGV, arity do
  local first, second, third = step(unpack(ARGV, i, i + arity - 1))
  results[count + 1], results[count + 2], results[count + 3] = first, second, third
  count = count + (third and 3 or first and 1 or 0)
end

if not only_reads then
  -- Longer than any caller goes on trying.
  put_perishable(caller, 300, serial .. ' ' .. cmsgpack.pack(results))
  if #to_queue > 0 then turn_queue() end
end
return results
