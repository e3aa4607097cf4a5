-- A race against the clock. All that must last is in state, so it outlives a reload or a restart.
local obstacles = require "obstacles"

local LINES = {"start", "halfway", "finish"} -- In order. A runner's `line` is the last it crossed.
local RECORDS = 5

local function line_up(player)
  world.setState{player = player, values = {line = 0, started = null}}
end

local function finish(player)
  local run = {name = player.name, time = (world.tick() - player.state.started) / world.tickRate}
  local records = world.getState().records
  table.insert(records, run)
  table.sort(records, function(a, b) return a.time < b.time end)
  records[RECORDS + 1] = nil
  world.setState{values = {records = records}}
  world.send{type = "finish", data = run}
  line_up(player)
  world.respawn{player = player}
end

local function cross_next_line(player)
  local line = player.state.line + 1
  if line == #LINES then return finish(player) end
  local started = player.state.started or world.tick()
  world.setState{player = player, values = {line = line, started = started}}
end

-- Back to the last line, in the runner's own lane, with the clock running.
local function fall(player)
  local line = LINES[player.state.line]
  local position = line and world.position(line) + {(player.seat - 4.5) * 0.9, 0, 0}
  world.respawn{player = player, avatar = {position = position}}
end

function on_start()
  obstacles.hang_bridge()
  obstacles.raise_drawbridge()
  world.setState{values = {records = list()}}
end

-- A checkpoint holds the bridge and the records, but no timer.
function on_restore() obstacles.raise_drawbridge() end

function on_join(player)
  if player.name == "" then world.setPlayer{player = player, name = "Runner " .. player.id} end
  line_up(player)
end

function on_trigger(trigger, body)
  local player = body.player
  if not player or not world.exists(body) then return end
  if trigger.name == "plate" then
    obstacles.lower_drawbridge()
  elseif trigger.name == "void" then
    fall(player)
  elseif trigger.name == LINES[player.state.line + 1] then
    cross_next_line(player)
  end
end

-- Only the sweeper reports contacts.
function on_contact(a, b, contact)
  local runner = a.player and a or b
  if runner.player and world.exists(runner) then obstacles.knock(runner, contact.point) end
end
