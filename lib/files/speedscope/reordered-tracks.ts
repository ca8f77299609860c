// Pairs the tracks of a WebGPU recording whose passes ran in another order than they were encoded.

import { rootRows, type Recording } from '../../model/recording.js'

/** One recording of the two, which are used up. Null if `gpuPlaces` doesn't match their scopes. */
export function joinReordered(gpu: Recording, cpu: Recording): Recording | null {
  const gpuRows = matchRows(gpu, cpu)
  if (!gpuRows) return null
  gpuRows.forEach((gpuRow, cpuRow) => {
    gpu.spans.cpuStartNs[gpuRow] = cpu.spans.cpuStartNs[cpuRow]
    gpu.spans.cpuEndNs[gpuRow] = cpu.spans.cpuEndNs[cpuRow]
  })
  return { ...gpu, tracks: 'both', cpuSpans: cpu.spans }
}

/** For each row of the CPU track, the row of the same scope on the GPU track. */
function matchRows(gpu: Recording, { spans: cpuSpans }: Recording): Uint32Array | null {
  const { spans } = gpu
  if (spans.length !== cpuSpans.length) return null
  const gpuRows = new Uint32Array(spans.length)
  const isTaken = new Uint8Array(spans.length)
  for (const [{ gpuPlaces }, first] of rootRows(gpu)) {
    for (let offset = 0; offset < spans.size[first]; offset++) {
      const place = gpuPlaces ? gpuPlaces[offset] : offset
      const gpuRow = first + place
      const cpuRow = first + offset
      const isSameScope =
        place < spans.size[first] &&
        spans.name[gpuRow] === cpuSpans.name[cpuRow] &&
        spans.size[gpuRow] === cpuSpans.size[cpuRow]
      if (!isSameScope || isTaken[gpuRow]) return null
      isTaken[gpuRow] = 1
      gpuRows[cpuRow] = gpuRow
    }
  }
  return gpuRows
}
