// Textures that are made from one image, on each renderer: ?three, ?node, ?webgpu or ?pixi.
const canvas = document.querySelector('canvas')
const image = Object.assign(document.createElement('canvas'), { width: 64, height: 64 })
image.getContext('2d').fillRect(0, 0, 64, 64)
const kind = location.search.slice(1)

if (kind === 'pixi') {
  const { Application, CanvasSource, Sprite, Texture } = await import('pixi.js')
  const app = new Application()
  await app.init({ canvas, width: 64, height: 64, preference: 'webgl' })
  for (const label of ['wood', 'grain', 'gloss']) {
    const source = new CanvasSource({ resource: image, label })
    app.stage.addChild(new Sprite(new Texture({ source })))
  }
} else {
  const THREE = await (kind === 'three' ? import('three') : import('three/webgpu'))
  const Renderer = THREE.WebGLRenderer ?? THREE.WebGPURenderer
  const renderer = new Renderer({ canvas, forceWebGL: kind === 'node' })
  renderer.setSize(64, 64)
  const texture = (name) => Object.assign(new THREE.CanvasTexture(image), { name })
  const maps = { map: texture('wood'), alphaMap: texture('grain'), aoMap: texture('') }
  const material = new THREE.MeshBasicMaterial({ name: 'chair', ...maps })
  const scene = new THREE.Scene().add(new THREE.Mesh(new THREE.PlaneGeometry(), material))
  const camera = new THREE.PerspectiveCamera().translateZ(2)
  renderer.setAnimationLoop(() => renderer.render(scene, camera))
}
