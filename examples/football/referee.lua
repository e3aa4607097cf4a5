-- Frees a ball that is pinned to the boards, or lost in a crowd.
local ball = require "ball"

local STUCK_SECONDS = 5
local STUCK_RADIUS = 2
local THROW_SPEED = 6

local referee = {}
local spot, since -- Where the ball has stayed, and from which tick.

function referee.restart() spot = nil end

function referee.watch()
  if not spot or spot:distance(ball.place) > STUCK_RADIUS then
    spot, since = ball.place, world.tick()
  elseif world.tick() - since > seconds(STUCK_SECONDS) then
    -- From above their heads, toward the middle, or across it if that is where the ball lies.
    local away = spot:length() > STUCK_RADIUS and spot:unit() * -1 or vec(0, 0, 1)
    world.teleport{name = "ball", position = ball.place + away + {0, 2.5, 0}}
    world.setVelocity{name = "ball", velocity = away * THROW_SPEED}
    world.send{type = "drop ball"}
    referee.restart()
  end
end

return referee
