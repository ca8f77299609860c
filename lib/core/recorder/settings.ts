export interface RecorderOptions {
  /** Scopes above this level are skipped with all inside them, and cost no query. Default Infinity. */
  level?: number
  /** Frames to leave out after `start()`, while shaders compile and caches fill. Default 0. */
  warmupFrames?: number
  /** How many of the most recent frames to keep. Default 3600. */
  keepFrames?: number
  /** How many older frames to keep for being the slowest, on the CPU or the GPU. Default 16. */
  keepSlowest?: number
}

export interface Settings extends Required<RecorderOptions> {
  /** How long the GPU may give no result before those that are owed are dropped. */
  giveUpMs: number
}

export function resolveSettings(options: RecorderOptions): Settings {
  const read = (name: keyof RecorderOptions, fallback: number, least: number): number => {
    const value = options[name] ?? fallback
    if (value >= least && Math.floor(value) === value) return value
    throw new RangeError(`${name} must be a whole number from ${least} up, not ${String(value)}.`)
  }
  return {
    level: read('level', Infinity, 0),
    warmupFrames: read('warmupFrames', 0, 0),
    keepFrames: read('keepFrames', 3600, 1),
    keepSlowest: read('keepSlowest', 16, 0),
    giveUpMs: 10_000,
  }
}
