// A scene for any version and engine of Babylon.js, which demands a name for all things. Meshes have
// one, and the rest an empty one. The expensive thing is the curtain.

export async function showStage(BABYLON, engine) {
  const { Vector3 } = BABYLON
  engine.setSize(240, 135)
  const scene = new BABYLON.Scene(engine)
  const camera = new BABYLON.FreeCamera('', new Vector3(0, 0, -5), scene)
  const white = BABYLON.RawTexture.CreateRGBATexture(new Uint8Array(4).fill(255), 1, 1, scene)
  new BABYLON.Layer('', null, scene, true).texture = white

  const box = BABYLON.CreateBox('box', { size: 0.3 }, scene)
  for (const x of [-1, 1]) {
    const light = new BABYLON.DirectionalLight('', new Vector3(x, -1, 1), scene)
    new BABYLON.ShadowGenerator(64, light).addShadowCaster(box)
  }

  const cloth = Object.assign(new BABYLON.StandardMaterial('', scene), { alpha: 0.1 })
  for (let fold = 0; fold < 16; fold++) {
    const curtain = BABYLON.CreatePlane('curtain', { size: 20 }, scene)
    Object.assign(curtain, { material: cloth, receiveShadows: true })
  }
  BABYLON.CreateLines('', { points: [Vector3.Zero(), Vector3.Up()] }, scene)

  const sparks = new BABYLON.ParticleSystem('', 10, scene)
  Object.assign(sparks, { particleTexture: white, emitter: Vector3.Up(), manualEmitCount: 5 })
  Object.assign(sparks, { maxSize: 0.1, minSize: 0.1, minLifeTime: 1e6, maxLifeTime: 1e6 })
  Object.assign(sparks, { minEmitPower: 0, maxEmitPower: 0 })
  sparks.start()
  const birds = Object.assign(new BABYLON.SpriteManager('', '', 1, 1, scene), { texture: white })
  new BABYLON.Sprite('', birds).size = 0.1

  new BABYLON.GlowLayer('', scene, { mainTextureFixedSize: 32 }).addIncludedOnlyMesh(box)
  const pipeline = new BABYLON.DefaultRenderingPipeline('', false, scene, [camera])
  Object.assign(pipeline, { bloomScale: 0.25, bloomKernel: 8, bloomEnabled: true })
  pipeline.fxaaEnabled = true

  await scene.whenReadyAsync()
  engine.runRenderLoop(() => scene.render())
}
