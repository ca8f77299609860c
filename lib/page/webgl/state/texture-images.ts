// The images that make up one WebGL texture. A renderbuffer has just one.

import { sum } from '../../../model/statistics.js'
import { allLevels, levelBytes, type Block, type Extent } from '../../memory/image-sizes.js'

const TEXTURE_CUBE_MAP = 0x8513
const CUBE_FACES = [0x8515, 0x8516, 0x8517, 0x8518, 0x8519, 0x851a]
const LEVELS_PER_FACE = 32

/** One level of a texture, or a renderbuffer. */
export interface Image extends Extent {
  format: number
  /** Goes with an unsized format. */
  type?: number
  block: Block
  /** 0 unless it is a multisampled renderbuffer. */
  samples: number
}

export class TextureImages {
  /** The lowest level that has been defined. It gives the texture its shape. */
  top: Image | undefined
  isCube = false
  baseLevel = 0
  maxLevel = Infinity
  #topLevel = Infinity
  #isImmutable = false
  /** Both by face and level. */
  readonly #bytes = new Map<number, number>()
  readonly #images = new Map<number, Image>()

  bytes(): number {
    return sum([...this.#bytes.values()])
  }

  /** Returns whether anything changed. */
  define(target: number, level: number, image: Image): boolean {
    if (this.#isImmutable || !(level >= 0 && level < LEVELS_PER_FACE)) return false
    const slot = slotOf(target, level)
    const old = this.#images.get(slot)
    const fields = ['width', 'height', 'depth', 'format', 'type', 'samples'] as const
    if (old && fields.every((field) => old[field] === image[field])) return false
    this.#images.set(slot, image)
    this.#bytes.set(slot, levelBytes(image.block, image, 0) * Math.max(image.samples, 1))
    this.isCube ||= CUBE_FACES.includes(target)
    if (level <= this.#topLevel) [this.top, this.#topLevel] = [image, level]
    return true
  }

  /** As `texStorage` does. Returns whether it could. */
  allocate(target: number, levels: number, image: Image): boolean {
    if (this.#isImmutable || !(levels >= 1 && levels <= allLevels(image))) return false
    this.#bytes.clear()
    this.#fillLevels(target, image, 0, levels - 1)
    this.top = image
    this.isCube = target === TEXTURE_CUBE_MAP
    return (this.#isImmutable = true)
  }

  /** Returns whether anything changed. */
  generateMipmaps(target: number): boolean {
    const base = this.#images.get(slotOf(target, this.baseLevel))
    if (this.#isImmutable || !base) return false
    const before = this.bytes()
    const last = Math.min(this.baseLevel + allLevels(base) - 1, this.maxLevel)
    this.#fillLevels(target, base, this.baseLevel, last)
    return this.bytes() !== before
  }

  #fillLevels(target: number, image: Image, first: number, last: number): void {
    for (const face of target === TEXTURE_CUBE_MAP ? CUBE_FACES : [target]) {
      for (let level = first; level <= last; level++) {
        this.#bytes.set(slotOf(face, level), levelBytes(image.block, image, level - first))
        if (level > first) this.#images.delete(slotOf(face, level))
      }
    }
  }
}

function slotOf(target: number, level: number): number {
  return Math.max(CUBE_FACES.indexOf(target), 0) * LEVELS_PER_FACE + level
}
