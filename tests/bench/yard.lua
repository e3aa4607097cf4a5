-- A typical small game: it looks at every input and every tick, and keeps a score and a clock.
local touches = {}

function on_join(player)
  touches[player.id] = 0
end

function on_input(player, input)
  if input.sequence % 120 == player.seat then
    local reach = world.position("ball") - world.position(player.avatar)
    world.impulse{name = "ball", impulse = reach:flat():unit() * -3}
  end
end

function on_contact(a, b)
  local player = world.playerOf(a) or world.playerOf(b)
  if not player then return end
  touches[player.id] = touches[player.id] + 1
  world.setState{player = player, values = {touches = touches[player.id]}}
end

function on_tick(tick)
  if world.position("ball"):length() > 15 then
    world.teleport{name = "ball", position = {0, 2, 0}}
  end
  if tick % world.tickRate == 0 then world.setState{values = {clock = tick // world.tickRate}} end
end
