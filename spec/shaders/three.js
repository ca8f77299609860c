// `?plant=` makes one feature of three.js's own material the expensive one.
import * as THREE from 'three'

const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector('canvas') })
renderer.setSize(240, 135)
const scene = new THREE.Scene()
const camera = new THREE.PerspectiveCamera(50, 16 / 9, 0.1, 50)
camera.position.z = 5
const material = new THREE.MeshPhysicalMaterial({ name: 'Planted' })
const wall = new THREE.Mesh(new THREE.PlaneGeometry(12, 8), material)
const sun = new THREE.DirectionalLight()
sun.position.z = 3
scene.add(wall, sun)

const PLANTS = {
  lights() {
    for (let index = 0; index < 12; index++) {
      const light = new THREE.SpotLight('white', 2)
      light.position.set(index - 6, 1, 3)
      scene.add(light)
    }
  },
  transmission: () => Object.assign(material, { transmission: 1, thickness: 1, dispersion: 2 }),
  // The user's own function, in the engine's shader.
  patch() {
    material.onBeforeCompile = (shader) => {
      shader.fragmentShader = shader.fragmentShader.replace(
        'void main() {',
        `vec3 marble(vec3 v) {
          for (int vein = 0; vein < 60; vein++) v = sin(v.yzx * 3. + cos(v * 5.));
          return v * .5 + .5;
        }
        void main() {`,
      )
      shader.fragmentShader = shader.fragmentShader.replace(
        '#include <color_fragment>',
        'diffuseColor.rgb = marble(vViewPosition);',
      )
    }
  },
}
PLANTS[new URLSearchParams(location.search).get('plant')]()

renderer.setAnimationLoop((timeMs) => {
  wall.rotation.y = Math.sin(timeMs / 300) / 5
  renderer.render(scene, camera)
})
