-- Follows thrown bodies, and tells which go through the hoop. A trigger would count a near miss.
local CENTRE, RADIUS = vec(0, 4.5, -9), 1.5 -- As in make_level.py. The hoop faces along Z.
local CLEAR = 0.8 -- This far beyond the rim, a crate can no longer bounce back out.
local FLIGHT_SECONDS = 4

local hoop = {}
local throws = {} -- By the body's id.

function hoop.follow(body, player)
  local ends = world.tick() + seconds(FLIGHT_SECONDS)
  throws[body] = {player = player, ends = ends, offset = world.position(body) - CENTRE}
end

function hoop.forget(body) throws[body] = nil end

local function has_scored(throw, offset)
  local before = throw.offset
  throw.offset = offset
  if (before.z < 0) ~= (offset.z < 0) then
    local crossing = before:lerp(offset, before.z / (before.z - offset.z))
    throw.is_through = not throw.is_through and crossing:length() < RADIUS
  end
  return throw.is_through and math.abs(offset.z) > CLEAR
end

-- Calls `on_basket` with each thrower who has just scored.
function hoop.update(on_basket)
  for body, throw in pairs(throws) do
    if world.tick() > throw.ends or not world.exists(body) then
      hoop.forget(body)
    elseif has_scored(throw, world.position(body) - CENTRE) then
      hoop.forget(body)
      on_basket(throw.player)
    end
  end
end

function hoop.forget_throws_of(player)
  for body, throw in pairs(throws) do
    if throw.player == player then hoop.forget(body) end
  end
end

return hoop
