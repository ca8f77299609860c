/* global createMaterial, gl */

const isFixed = location.search === '?fixed'
const WAVES = isFixed ? 6 : 60
const MIST_LAYERS = isFixed ? 2 : 20
const STATUE_RINGS = isFixed ? 100 : 50_000

const drawOcean = createMaterial(
  'Ocean',
  'at = corner * vec2(2, 1) - 1.;',
  `float height = 0.;
  for (float wave = 1.; wave <= detail; wave++) {
    height += sin(dot(at / (at.y - .1), vec2(cos(wave), sin(wave)) * wave * 3.) + time) / wave;
  }
  colour = vec4(vec3(.1, .3, .5) + height * .08, 1);`,
)
const drawStatue = createMaterial(
  'Statue',
  `float up = corner.y / detail;
  at = vec2(.5 + (corner.x - .5) * (.1 + .04 * sin(up * 14.)), up * .8 - .3);`,
  'colour = vec4(vec3(.9, .85, .7) - (at.x - .45) * 4., 1);',
)
const drawMist = createMaterial(
  'Mist',
  'at = corner * vec2(2, 1.2) - vec2(1, .6 + .1 * sin(time + strip));',
  'colour = vec4(1, 1, 1, (.7 - abs(at.y)) * .8 / detail);',
)

gl.clearColor(0.5, 0.65, 0.8, 1)
gl.enable(gl.BLEND)
gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)

requestAnimationFrame(function frame(timeMs) {
  const time = timeMs / 1000
  gl.clear(gl.COLOR_BUFFER_BIT)
  drawOcean(time, WAVES)
  drawStatue(time, STATUE_RINGS, { vertices: STATUE_RINGS * 2 + 2 })
  drawMist(time, MIST_LAYERS, { strips: MIST_LAYERS })
  requestAnimationFrame(frame)
})
