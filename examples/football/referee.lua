-- Frees a ball that is pinned to the boards, or lost in a crowd.
local ball = require "ball"

local STUCK_SECONDS = 5
local STUCK_RADIUS = 2
local THROW_SPEED = 6

local referee = {}
local trail = {} -- Where the ball has been, four times a second.

function referee.restart() trail = {} end

local function is_stuck()
  for _, place in ipairs(trail) do
    if place:distance(trail[1]) > STUCK_RADIUS then return false end
  end
  return true
end

function referee.watch()
  if world.tick() % seconds(0.25) ~= 0 then return end
  table.insert(trail, ball.place)
  if #trail <= 4 * STUCK_SECONDS then return end
  local spot = table.remove(trail, 1)
  if is_stuck() then
    -- From above their heads, toward the middle, or across it if that is where the ball lies.
    local away = spot:length() > STUCK_RADIUS and spot:unit() * -1 or vec(0, 0, 1)
    world.teleport{name = "ball", position = ball.place + away + {0, 2.5, 0}}
    world.setVelocity{name = "ball", velocity = away * THROW_SPEED}
    world.send{type = "drop ball"}
    referee.restart()
  end
end

return referee
