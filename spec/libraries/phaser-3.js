import Phaser from 'phaser-3'
import { height, start, water, width } from './scenes/phaser.js'

const { MultiPipeline, PostFXPipeline } = Phaser.Renderer.WebGL.Pipelines
class Scanlines extends PostFXPipeline {
  constructor(game) {
    super({ game })
  }
}

start(
  Phaser,
  {
    addShader(scene) {
      const shader = new Phaser.Display.BaseShader('water', water)
      scene.add.shader(shader, width / 2, height / 2, width, height)
    },
    blur: (object, steps) => object.postFX.addBlur(0, 2, 2, 1, 0xffffff, steps),
    addMore(scene) {
      scene.add.image(40, 40, 'coin').preFX.addShine()
      scene.renderer.pipelines.add('Toon', new MultiPipeline({ game: scene.game }))
      scene.add.image(60, 40, 'coin').setPipeline('Toon')
      scene.cameras.main.setPostPipeline(Scanlines)
    },
  },
  { pipeline: { Scanlines } },
)
