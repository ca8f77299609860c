/** Works with either of three's renderers. Nothing here knows of the profiler: it only gives names. */
export function createScene(THREE, renderer) {
  renderer.setSize(480, 270)
  renderer.shadowMap.enabled = true
  document.body.append(renderer.domElement)

  const scene = new THREE.Scene()
  scene.background = new THREE.Color('#10131a')
  const sun = new THREE.DirectionalLight('#fff2dd', 3)
  Object.assign(sun, { name: 'sun', castShadow: true }).position.set(4, 6, 3)
  scene.add(sun, new THREE.HemisphereLight('#88aaff', '#221100', 1))

  function add(name, geometry, options, [x, y, z]) {
    const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ name, ...options }))
    Object.assign(mesh, { name: `${name} mesh`, receiveShadow: true }).position.set(x, y, z)
    scene.add(mesh)
    return mesh
  }

  add('stone', new THREE.CylinderGeometry(3, 3, 0.2, 48), { color: '#777b85' }, [0, -1, 0])
  const knot = add(
    'copper',
    new THREE.TorusKnotGeometry(0.6, 0.2, 64, 8),
    { color: '#e08a50', roughness: 0.4 },
    [0, 0.2, 0],
  )
  knot.castShadow = true
  // These two share one GL program, and only one of them is expensive.
  const seeThrough = { transparent: true, depthWrite: false }
  add(
    'glass',
    new THREE.SphereGeometry(0.4),
    { ...seeThrough, opacity: 0.6, color: '#7fd4ff' },
    [1.7, -0.5, 0.8],
  )
  const mist = add(
    'mist',
    new THREE.PlaneGeometry(14, 8),
    { ...seeThrough, opacity: 0.02 },
    [0, 0, 2],
  )
  const layers = [mist, ...[1, 2].map(() => mist.clone())]
  layers.forEach((layer, index) => scene.add(layer.translateZ(-0.2 * index)))

  const camera = new THREE.PerspectiveCamera(45, 16 / 9)
  camera.position.set(0, 1.5, 6)
  camera.lookAt(0, 0, 0)
  return {
    scene,
    render(timeMs) {
      knot.rotation.y = timeMs / 1000
      renderer.render(scene, camera)
    },
  }
}
