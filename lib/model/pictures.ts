// Pictures of a page, of its passes, and of what its slowest scopes draw, as they are saved.

export const IMAGE_TYPES = ['image/jpeg', 'image/png', 'image/webp'] as const

/** Of base64, for all the pictures that one command takes. */
export const MAX_PICTURE_CHARACTERS = 700_000
/** The part of that which is kept for the pictures of fixes, of overdraw and of shaders' runs, which come last. */
export const LATE_PICTURE_CHARACTERS = 200_000
/** A reader leaves out what is beyond these, in one recording. */
export const MAX_SCOPE_PICTURES = 200
export const MAX_PICTURE_NOTES = 100
export const MAX_IMAGE_SIDE_PIXELS = 4096

/** What lies behind and around the canvases in the page's picture. */
export const PICTURE_BACKDROP = '#808080'

/** A part of a viewport, in CSS pixels. */
export interface Box {
  left: number
  top: number
  right: number
  bottom: number
}

export interface Image {
  type: (typeof IMAGE_TYPES)[number]
  base64: string
  width: number
  height: number
}

export const PICTURE_KINDS = ['pass', 'pixels', 'overdraw', 'runs'] as const

export interface ScopePicture {
  path: string[]
  /**
   * `pass` is its target as it ended. `pixels` is what the scope drew, and is transparent elsewhere.
   * `overdraw` is how often a pass shaded each pixel, and `runs` how often a function or a loop of its shader ran there.
   */
  kind: (typeof PICTURE_KINDS)[number]
  image: Image
  /** How values became colours, such as "depth, stretched from 0.91 to 1". */
  caption?: string
}

/** The part of the canvas where a change shows most, at full size, and where it shows on all of the canvas. */
export interface ChangePictures {
  before: Image
  after: Image
  difference: Image
}

export interface Pictures {
  /** The canvases, where they lay in the viewport after the last frame that was measured. */
  page?: Image
  scopes: ScopePicture[]
  /** `fix` is an index into the recording's fixes. */
  fixes?: (ChangePictures & { fix: number })[]
  /** What has no picture, and why. */
  notes: string[]
}
