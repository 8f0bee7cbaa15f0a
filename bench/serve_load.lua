-- wrk's requests for bench/suites/serve.sh:  wrk -s serve_load.lua URL -- KIND
--
-- Lines come from a million authors in 90 channels, and one in ten repeats a recent one. KIND is
-- "check", "id" (a check with an id and three nicknames), "batch" (100 checks) or "fixed" (one
-- check over and over, which costs wrk nothing).

local count = 0
local extra = ""

-- Every number has a fixed width, so that one head suits all bodies.
local function line()
  count = count + 1
  local said = count % 10 == 0 and count - 5 or count
  local text = '{"channel":"room-' .. 100 + said % 100 .. '","author":"user-' ..
    1000000 + count * 7919 % 1000000 .. '","text":"Bo: has anybody tried build ' ..
    100000000 + said .. ' on a laptop yet?'
  if extra == "" then return text .. '"}' end
  return text .. extra .. 100000000 + count .. '"}'
end

local function batch()
  local lines = {}
  for i = 1, 100 do lines[i] = line() end
  return '{"checks":[' .. table.concat(lines, ",") .. "]}"
end

local body, head

function request()
  return head .. body()
end

function init(args)
  local kind = args[1]
  if kind == "id" then extra = '","nicks":["ana","bo","cy"],"id":"message-' end
  body = kind == "batch" and batch or line
  wrk.method = "POST"
  wrk.path = kind == "batch" and "/v1/batch" or "/v1/check"
  wrk.headers["Content-Type"] = "application/json"
  wrk.body = body()
  head = wrk.format():sub(1, -#wrk.body - 1)
  if kind == "fixed" then request = nil end
end

-- Requests, requests a second, the median and the 99th percentile in ms, and failures.
function done(summary, latency)
  local errors = summary.errors
  print(string.format("%d %f %f %f %d", summary.requests, summary.requests / summary.duration * 1e6,
    latency:percentile(50) / 1e3, latency:percentile(99) / 1e3,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
