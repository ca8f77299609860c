// The product of the matrices is the expensive operation.
import '@tensorflow/tfjs-backend-webgl'
import * as tf from '@tensorflow/tfjs-core'

await tf.setBackend('webgl')
const weights = tf.randomUniform([256, 256])
requestAnimationFrame(function step() {
  tf.tidy(() => void tf.sigmoid(tf.matMul(weights, weights)))
  requestAnimationFrame(step)
})
