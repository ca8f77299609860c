import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { hasDisplay } from './display.js'
import type { Machine } from './flags.js'

export function describeMachine(): Machine {
  const { platform } = process
  return {
    platform,
    hasDisplay: hasDisplay(),
    hasGpuDevice: platform === 'linux' && hasGpuDevice(),
  }
}

/** A render node, or the node of NVIDIA's, WSL's or Arm's own driver. A bare `card0` only displays. */
export function hasGpuDevice(deviceFolder = '/dev'): boolean {
  return (
    namesIn(join(deviceFolder, 'dri')).some((name) => name.startsWith('renderD')) ||
    namesIn(deviceFolder).some((name) => /^(nvidia\d+|dxg|mali\d+)$/.test(name))
  )
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}
