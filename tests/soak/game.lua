-- Makes and drops bodies, state and messages for as long as it runs, so that a leak of any shows.
local CRATES = 10
local crates = {}

local function somewhere(height)
  return { math.random(-15, 15), height, math.random(-15, 15) }
end

function on_join(player)
  world.teleport { id = player.avatar, position = somewhere(0.9) }
  world.setState { player = player.id, values = { joined = world.tick() } }
  world.send { player = player.id, type = "welcome" }
end

function on_tick(tick)
  if tick % 60 ~= 0 then return end
  if #crates == CRATES then pcall(world.remove, table.remove(crates, 1)) end
  crates[#crates + 1] = "crate " .. tick
  world.spawn { name = crates[#crates], prefab = "crate", position = somewhere(4) }
  world.setState { body = { name = crates[#crates] }, values = { dropped = tick } }
  world.send { type = "drop", data = tick }
end
