// A still life for any version and renderer of three.js. The expensive thing is the stack of cones.

export function createStillLife(THREE, renderer) {
  renderer.setSize(240, 135)
  renderer.shadowMap.enabled = true
  const scene = new THREE.Scene()
  const camera = new THREE.PerspectiveCamera(50, 16 / 9, 0.1, 50)
  camera.position.set(0, 1, 6)
  const add = (object, x = 0, y = 0, z = 0) => {
    object.position.set(x, y, z)
    scene.add(object)
    return object
  }
  for (const x of [-4, 4]) {
    const light = add(new THREE.DirectionalLight(), x, 5, 3)
    light.castShadow = true
    light.shadow.mapSize.set(64, 64)
  }

  const box = new THREE.BoxGeometry(0.3, 0.3, 0.3)
  add(new THREE.Mesh(box, new THREE.MeshStandardMaterial({ color: 'red' })), -2).castShadow = true
  const pebbles = add(new THREE.InstancedMesh(box, new THREE.MeshLambertMaterial(), 3), 2)
  for (const y of [0, 1, 2]) pebbles.setMatrixAt(y, new THREE.Matrix4().setPosition(0, y / 2, 0))

  const haze = new THREE.MeshStandardMaterial({ transparent: true, opacity: 0.1 })
  haze.depthWrite = false
  const cone = new THREE.ConeGeometry(9, 30, 4)
  for (let layer = 0; layer < 16; layer++)
    add(new THREE.Mesh(cone, haze), 0, 0, -8).receiveShadow = true

  const corners = [-1, 0, 1].map((x) => new THREE.Vector3(x, x * x, 0))
  const path = new THREE.BufferGeometry().setFromPoints(corners)
  add(new THREE.Points(path, new THREE.PointsMaterial({ size: 0.05 })))
  add(new THREE.Line(path, new THREE.LineBasicMaterial()))
  add(new THREE.Sprite(new THREE.SpriteMaterial()), 0, 2, 2).scale.setScalar(0.1)
  return { scene, camera, add }
}

/** Seeing through it takes a pass of its own. */
export function createMarble(THREE) {
  const glass = new THREE.MeshPhysicalMaterial({ transmission: 1 })
  return new THREE.Mesh(new THREE.SphereGeometry(0.1, 8, 8), glass)
}
