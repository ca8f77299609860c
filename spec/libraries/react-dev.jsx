// Each render makes a new geometry that nothing disposes of.
import { Canvas, useFrame } from '@react-three/fiber'
import { useState } from 'react'
import { createRoot } from 'react-dom/client'
import { BoxGeometry } from 'three'

function Bar() {
  const [width, setWidth] = useState(1)
  useFrame(() => setWidth(width + 0.001))
  return (
    <mesh geometry={new BoxGeometry(width, 1, 1, 24, 24)}>
      <meshNormalMaterial />
    </mesh>
  )
}

document.querySelector('canvas').remove()
createRoot(document.body.appendChild(document.createElement('div'))).render(
  <Canvas style={{ width: 16, height: 16 }} gl={{ antialias: false }}>
    <Bar />
  </Canvas>,
)
