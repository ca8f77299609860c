// The loop of a page whose every frame depends on all those before it. `self.hashes` has one for each.

export const query = new URLSearchParams(location.search)
export const canvas = self.document?.querySelector('canvas') ?? new OffscreenCanvas(32, 32)

const copy = new OffscreenCanvas(32, 32).getContext('2d', { willReadFrequently: true })
self.hashes = []

export function loop(draw) {
  self.drawFrame = () => {
    draw(self.hashes.length)
    copy.clearRect(0, 0, 32, 32)
    copy.drawImage(canvas, 0, 0)
    const { data } = copy.getImageData(0, 0, 32, 32)
    self.hashes.push(data.reduce((hash, byte) => (hash * 31 + byte) | 0))
  }
  if (query.has('timer')) setInterval(self.drawFrame, 16)
  else if (query.has('still')) self.drawFrame()
  else {
    requestAnimationFrame(function next() {
      self.drawFrame()
      requestAnimationFrame(next)
    })
  }
}
