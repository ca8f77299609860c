// A scene for PlayCanvas 1 and 2. The expensive thing is the stack of planes.
import coinUrl from '../assets/coin.png'
import kiteUrl from '../assets/kite.gltf'

export function showYard(pc) {
  const canvas = Object.assign(document.querySelector('canvas'), { width: 240, height: 135 })
  const app = new pc.Application(canvas, { graphicsDeviceOptions: { antialias: false } })
  function add(component, options, parent = app.root) {
    const entity = new pc.Entity()
    entity.addComponent(component, options)
    parent.addChild(entity)
    return entity
  }
  const eye = add('camera')
  eye.setPosition(0, 5, 0)
  eye.setEulerAngles(-90, 0, 0)
  for (const angle of [-30, 30]) {
    add('light', { castShadows: true, shadowResolution: 64 }).setEulerAngles(angle, 0, 0)
  }

  add('render', { type: 'box' }).setLocalScale(0.3, 0.3, 0.3)
  const material = new pc.StandardMaterial()
  Object.assign(material, { opacity: 0.1, blendType: pc.BLEND_NORMAL }).update()
  for (let layer = 0; layer < 8; layer++) {
    add('render', { type: 'plane', material, castShadows: false }).setLocalScale(20, 1, 20)
  }
  const cart = new pc.Entity('cart')
  app.root.addChild(cart)
  cart.setPosition(1, 1, 0)
  add('render', { type: 'sphere' }, cart).setLocalScale(0.2, 0.2, 0.2)
  add('particlesystem', { numParticles: 4, preWarm: true, scaleGraph: new pc.Curve([0, 0.05]) })

  for (const channels of ['bgra', 'gbra']) {
    const shader = compile(
      pc,
      app.graphicsDevice,
      channels,
      `uniform sampler2D uColorBuffer;
      varying vec2 vUv0;
      void main() { gl_FragColor = texture2D(uColorBuffer, vUv0).${channels}; }`,
    )
    const effect = new pc.PostEffect(app.graphicsDevice)
    effect.render = (input, output, rect) => {
      app.graphicsDevice.scope.resolve('uColorBuffer').setValue(input.colorBuffer)
      effect.drawQuad(output, shader, rect)
    }
    eye.camera.postEffects.addEffect(effect)
  }
  if (location.search.includes('loaded')) {
    app.assets.loadFromUrl(kiteUrl, 'container', (_, { resource }) => {
      app.root.addChild(resource.instantiateRenderEntity())
    })
    app.assets.loadFromUrl(coinUrl, 'texture', (_, { resource }) => {
      Object.assign(material, { diffuseMap: resource }).update()
    })
  }
  app.start()
}

function compile(pc, device, uniqueName, fragmentGLSL) {
  const vertexGLSL = pc.PostEffect.quadVertexShader
  const attributes = { aPosition: pc.SEMANTIC_POSITION }
  return pc.version.startsWith('1.')
    ? pc.createShaderFromCode(device, vertexGLSL, fragmentGLSL, uniqueName, attributes)
    : pc.ShaderUtils.createShader(device, { uniqueName, attributes, vertexGLSL, fragmentGLSL })
}
