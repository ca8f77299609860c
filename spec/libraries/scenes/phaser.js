// One scene for Phaser 3 and 4. `?slow=` is sprites, blur or shader.
import coinUrl from '../assets/coin.png'
import smokeUrl from '../assets/smoke.png'

const slow = new URLSearchParams(location.search).get('slow') ?? 'sprites'
export const [width, height] = [96, 54]
export const water = `
  precision highp float;
  uniform float uTide;
  void main() {
    float sum = 0.0;
    for (int i = 0; i < ${slow === 'shader' ? 1500 : 1}; i++) sum += sin(gl_FragCoord.x * float(i) + sum + uTide);
    gl_FragColor = vec4(0.0, 0.0, sum, 1.0) * 0.1;
  }`

export function start(Phaser, { addShader, blur, addMore }, config) {
  const scene = {
    preload() {
      this.load.image('coin', coinUrl).image('smoke', smokeUrl)
    },
    create() {
      const fill = (key) => this.add.image(0, 0, key).setOrigin(0).setDisplaySize(width, height)
      // These are one batch, most of whose objects are coins.
      for (let index = 0; index < 100; index++) this.add.sprite(index, 9, 'coin').setScale(0.25)
      for (let index = 0; index < (slow === 'sprites' ? 80 : 1); index++) fill('smoke')
      this.add.text(0, 0, 'Score')

      blur(this.add.sprite(20, 20, 'coin'), 1)
      blur(
        this.add.tileSprite(width / 2, height / 2, width, height, 'smoke'),
        slow === 'blur' ? 32 : 1,
      )
      addShader(this)
      this.add.container(0, 0, [this.add.rectangle(9, 9, 9, 9, 0xff0000)]).setName('hud')
      addMore(this)
      Object.assign(window, { engine: this.game, gl: this.renderer.gl })
    },
  }
  new Phaser.Game({ type: Phaser.WEBGL, width, height, scene, audio: { noAudio: true }, ...config })
}
