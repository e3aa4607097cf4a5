-- Dribbling, tackling and kicking. Players and bots have the same means.
local teams = require "teams"

local REACH = 1.3 -- From a footballer's middle.
local LEAD = 0.95 -- How far ahead a dribbled ball runs.
local TRAP_SPEED = 13 -- A faster ball only bounces off.
local SHOT_SPEED = 21

local ball = {} -- With its `place`, its `owner` now, and who touched it `last`.

local function clamp(value, limit) return math.max(-limit, math.min(limit, value)) end

-- Eight directions on a keyboard are too few to aim with, so a shot near the goal bends toward it.
local function shot(footballer)
  local direction, goal = footballer.facing, footballer.team.rival.goal
  if direction:dot((goal - ball.place):unit()) > 0.65 then
    local crossing = ball.place + direction * ball.place:distance(goal)
    direction = (goal + {0, 0, clamp(crossing.z, 2.3)} - ball.place):unit()
  end
  return direction * SHOT_SPEED + {0, 2.5 + 2 * math.random(), 0}
end

-- To the team-mate most nearly ahead, or else into space.
local function pass(footballer)
  local way, best = footballer.facing * 8, 0.5
  for _, mate in ipairs(teams.footballers) do
    if mate.team == footballer.team and mate ~= footballer then
      local to_mate = mate.place + world.velocity(mate.body):flat() * 0.5 - ball.place
      local ahead = footballer.facing:dot(to_mate:unit())
      if ahead > best then way, best = to_mate, ahead end
    end
  end
  return way:unit() * math.min(8 + way:length() * 0.8, SHOT_SPEED)
end

local KICKS = {shot = shot, pass = pass}

-- Asks for a "shot" or a "pass". The wish lasts a moment, so that it need not be timed exactly.
function ball.kick(footballer, kind)
  footballer.wish, footballer.wish_ends = kind, world.tick() + seconds(0.3)
end

local function lose(footballer)
  footballer.recovers, footballer.wish = world.tick() + seconds(0.5), nil
end

-- Leads the ball round the feet, and on ahead.
local function dribble(footballer)
  local yaw = vec.yaw(ball.place - footballer.place)
  local turn = (vec.yaw(footballer.facing) - yaw + math.pi) % (2 * math.pi) - math.pi
  local spot = footballer.place + vec.facing{yaw + clamp(turn, 0.8), 0} * LEAD
  local velocity = world.velocity(footballer.body):flat() + (spot - ball.place) * 12
  velocity.y = math.min(world.velocity("ball").y, 0)
  world.setVelocity{name = "ball", velocity = velocity}
end

function ball.reset()
  world.teleport{name = "ball", position = {0, 0.3, 0}}
  world.setVelocity{name = "ball", velocity = {0, 0, 0}, angularVelocity = {0, 0, 0}}
  ball.owner, ball.last = nil, nil
end

-- The ball belongs to whoever is nearest, so a tackle is getting closer to it than its owner.
-- An idle player keeps it only while nobody else can reach it.
function ball.update()
  local now, position, before = world.tick(), world.position("ball"), ball.owner
  ball.place, ball.owner = position:flat(), nil
  local function is_ready(candidate) return now >= (candidate.recovers or 0) end
  local footballer, distance = teams.nearest(ball.place, function(candidate)
    return is_ready(candidate) and not teams.is_idle(candidate)
  end)
  if distance > REACH then footballer, distance = teams.nearest(ball.place, is_ready) end
  if distance > REACH or position.y > 1.2 then return end

  local in_front = footballer.facing:dot((ball.place - footballer.place):unit()) > 0.3
  if footballer.wish and now <= footballer.wish_ends and in_front then
    world.setVelocity{name = "ball", velocity = KICKS[footballer.wish](footballer)}
    lose(footballer)
  elseif footballer == before or world.velocity("ball"):length() < TRAP_SPEED then
    ball.owner = footballer
    dribble(footballer)
  else
    return
  end
  if before and before ~= footballer then lose(before) end
  ball.last = footballer
end

return ball
