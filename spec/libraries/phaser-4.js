import * as Phaser from 'phaser'
import { height, start, water, width } from './scenes/phaser.js'

start(Phaser, {
  addShader: (scene) =>
    scene.add.shader({ fragmentSource: water }, width / 2, height / 2, width, height),
  blur: (object, steps) =>
    object.enableFilters().filters.internal.addBlur(0, 2, 2, 1, 0xffffff, steps),
  addMore: (scene) => scene.cameras.main.filters.external.addVignette(),
})
