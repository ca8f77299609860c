import { createRoot, extend, events, useFrame } from '@react-three/fiber'
import { useState } from 'react'
import * as THREE from 'three'
import { kind } from './plant.js'

extend(THREE)
const { BoxGeometry, MeshNormalMaterial } = THREE
const shoe = new THREE.SphereGeometry(3, 300, 300)
const hidden = new THREE.MeshBasicMaterial({ visible: false })

function Bar({ x }) {
  const args = [new BoxGeometry(0.02, 1, 0.02, 8, 8, 8), new MeshNormalMaterial()] /* remade */
  return <mesh args={args} position-x={x} visible={false} />
}

function Chart() {
  const [zoom, setZoom] = useState(0.03)
  useFrame(({ clock }) => setZoom(Math.sin(clock.elapsedTime) / 30))
  return Array.from({ length: 150 }, (_, index) => <Bar key={index} x={index * zoom} />)
}

function Shoes() {
  const highlight = (event) => (event.object.userData.wasHovered = true) /* hover */
  return [0, 1, 2].map((key) => (
    <mesh key={key} geometry={shoe} material={hidden} onPointerOver={highlight} />
  ))
}

const canvas = document.querySelector('canvas')
const root = createRoot(canvas)
const size = { width: 128, height: 128, top: 0, left: 0 }
await root.configure({ size, events, onCreated: (state) => state.events.connect(canvas) })
root.render(
  <>
    <mesh>
      <boxGeometry />
      <meshNormalMaterial />
    </mesh>
    {kind === 'remade' && <Chart />}
    {kind === 'hover' && <Shoes />}
  </>,
)
