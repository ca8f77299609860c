// Gives a recording the pixels that each pass shades and the bytes that it moves, from its frozen frame.

import { bytesByPass } from '../../analysis/fixes/traffic.js'
import { MAX_TRAFFIC_PASSES } from '../../model/fixes.js'
import type { MappedShading } from '../../page/replay/shading.js'
import { faultOf } from '../replay/remote-frame.js'
import type { Frozen } from '../pictures/take-pictures.js'
import type { Wait } from '../why/study-scopes.js'
import { Watch } from './watch.js'

/** With no search for fixes. A frame that can't be frozen gets none. */
export async function takeTrafficAlone(frozen: Frozen, wait: Wait): Promise<void> {
  const watch = new Watch(frozen, wait)
  await wait(frozen.frame.freeze())
    .then(() => watch.look())
    .then(() => takeTraffic(watch, false))
    .catch(faultOf)
}

/** Gives what was counted, which is nothing if that couldn't be done. */
export async function takeTraffic(watch: Watch, isMapped: boolean): Promise<MappedShading[]> {
  const { frozen, needs, wait } = watch
  const flow = needs.flows.at(-1)!
  if (flow.hasGaps) return []
  const counted = await wait(frozen.frame.shading(isMapped)).catch(faultOf)
  const shadings = typeof counted === 'string' ? undefined : counted
  const shaded = new Map(
    shadings?.map(({ pass, pixels, layers }) => [String(pass), Math.round(pixels * layers)]),
  )
  const bytes = new Map(bytesByPass(flow).map(({ pass, ...each }) => [String(pass), each]))
  const passes = new Map(flow.steps.map(({ pass }) => [String(pass), pass]))
  frozen.recording.facts!.traffic = [...passes]
    .filter(([key]) => bytes.has(key) || shaded.has(key))
    .slice(0, MAX_TRAFFIC_PASSES)
    .map(([key, pass]) => ({
      path: watch.pathOf(pass),
      shadedPixels: shadings ? (shaded.get(key) ?? 0) : null,
      ...(bytes.get(key) ?? { loadedBytes: 0, storedBytes: 0 }),
    }))
  return shadings ?? []
}
