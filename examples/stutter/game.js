// An example in docs/causes.md. It has two faults, and `?fixed` mends both.
/* global createMaterial, gl */

const IS_FIXED = location.search === '?fixed'
const BOSS_FRAME = 60
const ROUTES = 60
const LAYERS = Array.from({ length: 600 }, (_, layer) => `x += sin(x * ${layer}.) * .01;`).join('')

const createBoss = () => createMaterial('BossArmor', 0.15, LAYERS)
const drawGround = createMaterial('Ground', 1, 'x *= .3;')
let drawBoss
let routesLeft = ROUTES

/** Stands in for a game's path-finding, at 2 ms a route. */
function planRoutes(count) {
  for (const endMs = performance.now() + 2 * count; performance.now() < endMs;);
  routesLeft -= count
}

if (IS_FIXED) {
  drawBoss = createBoss()
  // A driver finishes compiling in the first draw.
  drawBoss(0)
}

let frame = 0
function tick(timeMs) {
  gl.clear(gl.COLOR_BUFFER_BIT)
  drawGround(0)
  if (frame++ >= BOSS_FRAME) {
    drawBoss ??= createBoss()
    drawBoss(timeMs / 1000)
    if (routesLeft > 0) planRoutes(IS_FIXED ? 1 : routesLeft)
  }
  requestAnimationFrame(tick)
}
requestAnimationFrame(tick)
