import type { Cause } from '../../../model/stalls.js'
import { formatBytes } from '../../../model/bytes.js'
import { forEngine, formatNs, lacks, type Rule, type Setting } from './rule.js'

const ONLY_ON_CHANGE = {
  'three.js': 'Set needsUpdate only when the data has changed',
  'Babylon.js': 'Call update() or updateVerticesData() only when the data has changed',
  PixiJS: 'Change a Text, or call update() on a source, only when its content has changed',
  PlayCanvas: 'Call upload() or unlock() only when the data has changed',
}
const AHEAD = {
  'three.js': 'Upload it while loading: renderer.initTexture(texture).',
  PixiJS:
    "Upload it while loading: renderer.prepare.upload(texture). Version 8 needs import 'pixi.js/prepare'.",
}
const DECODED = {
  'three.js':
    "Decode it off the main thread with ImageBitmapLoader. In place of flipY, call its setOptions({ imageOrientation: 'flipY', premultiplyAlpha: 'none' }).",
}
const DECODED_BY_HAND = 'Decode it off the main thread first, with createImageBitmap(blob).'

export const upload: Rule = (
  { causes, subject, bytes, calls, key, ns, asideNs },
  when,
  setting,
) => {
  const [first] = causes
  const { width, height, source } = first
  const isGroup = key === 'uploads'
  const isSmall = source === undefined
  const size = width && !subject.includes('×') && `${width}×${height}`
  const count = new Set(causes.map((cause) => cause.subject)).size
  const isUnnamed = isSmall || /^(\d+×\d+ texture|texture|buffer)$/.test(subject)
  const name = isUnnamed ? `${isSmall ? '' : 'a '}${subject}` : `"${subject}"`
  const things = causes.every(({ resource }) => resource === first.resource)
    ? `${first.resource}s`
    : 'textures and buffers'
  const what = [
    isGroup ? `uploading ${count} ${things}` : `uploading ${name}`,
    !isGroup && size,
    bytes > 0 && formatBytes(bytes) + (calls > 1 && !isGroup ? ` in ${calls} calls` : ''),
  ]
  return {
    subject: isGroup ? `${count} ${things}` : subject,
    what: what.filter(Boolean).join(', '),
    remarks: [
      isGroup && `the slowest being ${name}`,
      source === 'image' && 'decoding included',
      asideNs > ns / 5 && `and ${formatNs(asideNs)} more away from the main thread`,
    ],
    advice:
      when === 'every frame'
        ? steadyAdvice(first, setting)
        : advice(first, when === 'loading', setting),
  }
}

function steadyAdvice({ resource, source }: Cause, setting: Setting): string {
  if (source === 'video')
    return 'Upload only when the video has a new frame (requestVideoFrameCallback), or use a smaller video.'
  const start = forEngine(setting, ONLY_ON_CHANGE) ?? 'Upload only when the data has changed'
  const range = lacks(setting, 'addUpdateRange') ? 'updateRange' : 'addUpdateRange()'
  const partial =
    resource === 'buffer' && forEngine(setting, { 'three.js': `: attribute.${range}` })
  return `${start}, and then only the part that has${partial || ''}.`
}

function advice({ resource, source }: Cause, isLoading: boolean, setting: Setting): string {
  if (resource === 'buffer') {
    return isLoading
      ? 'Use less geometry in the first view.'
      : 'Upload it while loading, or a part in each frame.'
  }
  const ahead = isLoading
    ? 'Use a smaller or a compressed (KTX2) texture.'
    : (forEngine(setting, AHEAD) ??
      'Upload it while loading or a part in each frame, or make it smaller.')
  if (source !== 'image') return ahead
  // Other engines load their images themselves.
  const decoded = setting.engines.length > 0 ? forEngine(setting, DECODED) : DECODED_BY_HAND
  return decoded ? `${decoded} ${ahead}` : ahead
}
