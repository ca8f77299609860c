// A pond in PixiJS: water lit by a texture of caustics, a panel, a badge and a turning star.
import * as PIXI from 'pixi.js'
import {
  canvas,
  detail,
  drainOf,
  has,
  HEIGHT,
  isFaulty,
  pixelRatio,
  run,
  sizeFor,
  thumbnail,
  waves,
  WIDTH,
} from './plant.js'

const clock = new PIXI.UniformGroup({ time: { value: 0, type: 'f32' } })
function painted(label, body, width, height, resources) {
  const vertex = `in vec2 aPosition; out vec2 vUv;
    uniform mat3 uProjectionMatrix; uniform mat3 uWorldTransformMatrix; uniform mat3 uTransformMatrix;
    void main() {
      vUv = aPosition;
      vec3 at = uProjectionMatrix * uWorldTransformMatrix * uTransformMatrix * vec3(aPosition, 1.);
      gl_Position = vec4(at.xy, 0., 1.);
    }`
  const fragment = `precision highp float; in vec2 vUv; uniform float time; uniform sampler2D map;
    void main() { ${body} gl_FragColor = vec4(tint, 1.); }`
  const shader = PIXI.Shader.from({
    gl: { name: label, vertex, fragment },
    resources: { clock, ...resources },
  })
  return new PIXI.Mesh({
    label,
    geometry: new PIXI.MeshGeometry({}),
    shader,
    scale: { x: width, y: height },
  })
}
const group = (label, ...children) => new PIXI.Container({ label, children })
const target = (label, width, height = width) =>
  PIXI.RenderTexture.create({ label, width, height, antialias: false })
function texture(label, side, autoGenerateMipmaps = false) {
  const texels = { resource: detail(side), width: side, height: side, format: 'rgba8unorm' }
  return new PIXI.Texture({
    label,
    source: new PIXI.BufferImageSource({ label, ...texels, autoGenerateMipmaps }),
  })
}

async function start() {
  const app = new PIXI.Application()
  const size = { width: WIDTH, height: HEIGHT, resolution: pixelRatio, autoDensity: true }
  await app.init({
    canvas,
    ...size,
    antialias: isFaulty('antialiasing'),
    preference: 'webgl',
    autoStart: false,
  })
  const { renderer, stage } = app
  const show = (label, texture, x = 200, y = 80) =>
    stage.addChild(new PIXI.Sprite({ label, texture, x, y, width: 96, height: 96 }))

  const side = sizeFor('target-size', 512, 128)
  const [caustics, ripples] = [
    target('caustics', side),
    group('caustics', painted('Caustics', waves(8), side, side)),
  ]
  stage.addChild(
    painted('Water', `${waves(6)} tint *= .4 + texture2D(map, vUv).rgb;`, WIDTH, HEIGHT, {
      map: caustics.source,
    }),
  )
  const panel = stage.addChild(
    new PIXI.Graphics({ label: 'Panel' }).rect(20, 20, 160, 160).fill('sienna'),
  )
  show('Badge', texture('badge', sizeFor('oversized-texture', 2048, 128), true), 360, 20)
  const star = new PIXI.Graphics({ label: 'Star', y: 230 }).star(0, 0, 5, 24).fill('gold')

  /** What a case does before the stage is drawn. */
  const steps = []

  if (isFaulty('unused-pass')) {
    const minimap = target('minimap', WIDTH, HEIGHT)
    steps.push(() => renderer.render({ container: stage, target: minimap }))
  }
  if (has('unchanged-pass')) {
    const cloud = new PIXI.Graphics({ label: 'Cloud' })
      .roundRect(200, 40, 140, 140, 40)
      .fill('white')
    cloud.filters = new PIXI.BlurFilter({ strength: 6, quality: 4 })
    // The frame leaves room for the blur: a cached texture ends at the container's bounds.
    const frame = new PIXI.Graphics().rect(184, 24, 172, 172).fill('navy')
    const sign = stage.addChild(group('Sign', frame, cloud))
    if (has('fixed')) sign.cacheAsTexture(true)
  }
  if (has('unchanged-upload')) {
    const paper = Object.assign(document.createElement('canvas'), { width: 2048, height: 2048 })
    paper
      .getContext('2d')
      .putImageData(new ImageData(new Uint8ClampedArray(detail(2048)), 2048), 0, 0)
    const source = new PIXI.CanvasSource({ label: 'poster', resource: paper })
    show('Poster', new PIXI.Texture({ source }))
    if (!has('fixed')) steps.push(() => source.update())
  }
  if (has('hidden-draws') || has('blinking')) {
    const portal = stage.addChildAt(
      painted('Portal', waves(80), 140, 140),
      stage.getChildIndex(panel),
    )
    portal.position.set(30, 30)
    if (has('fixed')) portal.visible = false
    if (has('blinking')) steps.push((frame) => (portal.x = frame % 4 === 3 ? 200 : 30))
  }
  if (has('offscreen-draws')) {
    const cloth = texture('cloth', 32)
    for (let at = 0; at < 30; at++)
      stage.addChild(
        new PIXI.MeshPlane({
          label: 'Flag',
          texture: cloth,
          verticesX: 32,
          verticesY: 32,
          x: 200 + at * 160,
          y: 150,
          cullable: true,
        }),
      )
    if (has('fixed')) steps.push(() => PIXI.Culler.shared.cull(stage, app.screen, false))
  }
  if (isFaulty('unused-resource'))
    renderer.texture.initSource((window.atlas = texture('spare atlas', 2048)).source)
  if (has('antialiasing')) {
    const grade = new PIXI.ColorMatrixFilter()
    grade.sepia()
    Object.assign(stage, { filters: grade, filterArea: app.screen })
  }
  if (has('feedback')) {
    const trails = [target('trails A', 96), target('trails B', 96)]
    const [shown, faded] = [
      show('Trails', trails[0]),
      new PIXI.Sprite({ label: 'Fade', alpha: 0.95, y: -2 }),
    ]
    const spark = new PIXI.Graphics({ label: 'Spark' }).circle(48, 80, 6).fill('white')
    const container = group('trails', faded, spark)
    steps.push((frame, time) => {
      spark.x = Math.sin(time * 3) * 40
      faded.texture = trails[1 - (frame % 2)]
      renderer.render({ container, target: (shown.texture = trails[frame % 2]) })
    })
  }
  if (has('copied')) {
    const [copy, preview] = [
      thumbnail(),
      group('preview', painted('Preview', waves(4), WIDTH, HEIGHT)),
    ]
    steps.push(() => {
      renderer.render(preview)
      copy()
    })
  }

  stage.addChild(star)
  await run((frame, time) => {
    clock.uniforms.time = star.rotation = time
    star.x = 240 + Math.sin(time) * 200
    renderer.render({ container: ripples, target: caustics })
    for (const step of steps) step(frame, time)
    app.render()
  }, drainOf(renderer.gl))
}
void start()
