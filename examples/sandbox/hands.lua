-- Grabbing, carrying and throwing. What is held stays a dynamic body, so walls still stop it.
local hoop = require "hoop"

local REACH = 4
local CARRY_DISTANCE = 2.2
local THROW_SPEED = 15

local hands = {}

-- Where a player looks from, and along what.
function hands.sight(player)
  return world.position(player.avatar) + {0, 0.7, 0}, vec.facing(player.input.look)
end

local function hold(player, body)
  world.setState{player = player, values = {holding = body or null}}
end

function hands.drop(player) hold(player, nil) end

function hands.grab(player)
  local eye, aim = hands.sight(player)
  local hit = world.ray{from = eye, to = eye + aim * REACH, seenBy = player}
  if not hit or world.get(hit.body).motion ~= "dynamic" then return end
  for _, other in ipairs(world.getPlayers()) do
    if other.state.holding == hit.body.id then hands.drop(other) end -- Snatched.
  end
  hoop.forget(hit.body.id)
  hold(player, hit.body.id)
end

function hands.throw(player)
  local _, aim = hands.sight(player)
  world.setVelocity{id = player.state.holding, velocity = aim * THROW_SPEED + {0, 2, 0}}
  hoop.follow(player.state.holding, player)
  hands.drop(player)
end

function hands.carry(player)
  local held = player.state.holding
  if not world.exists(held) then return hands.drop(player) end
  local eye = hands.sight(player)
  -- Below the line of sight, but never underfoot, where it would be a flying carpet.
  local yaw, pitch = table.unpack(player.input.look)
  local spot = eye + vec.facing{yaw, math.max(pitch - 0.3, -0.5)} * CARRY_DISTANCE
  local way = spot - world.position(held)
  if way:length() > REACH then return hands.drop(player) end
  world.setVelocity{
    id = held,
    velocity = way:unit() * math.min(way:length() * 15, THROW_SPEED),
    angularVelocity = world.angularVelocity(held) * 0.8,
  }
end

return hands
