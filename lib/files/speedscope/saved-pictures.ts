// Checks the pictures of a saved recording. A page will show them, so only images of the stated type and
// within the bounds get through. Times don't depend on them, so a bad one is left out and the rest are read.

import {
  IMAGE_TYPES,
  MAX_IMAGE_SIDE_PIXELS,
  MAX_PICTURE_CHARACTERS,
  MAX_PICTURE_NOTES,
  MAX_SCOPE_PICTURES,
  type Image,
  type Pictures,
  type ScopePicture,
} from '../../model/pictures.js'
import { isObject } from './loose-json.js'
import { having, isPath, isText, isWhole, isWord, optional, type Check } from './saved-values.js'

export const PICTURE_LOSS_NOTE =
  "Some of the file's pictures were damaged or over a limit, and are left out."

const BASE64 = /^[A-Za-z0-9+/]+={0,2}$/
/** How the bytes of each type begin. */
const SIGNATURES: Record<Image['type'], RegExp> = {
  'image/jpeg': /^\xff\xd8\xff/,
  'image/png': /^\x89PNG/,
  'image/webp': /^RIFF[^]{4}WEBP/,
}
const SIGNATURE_CHARACTERS = 16

const isSide: Check = (value) => isWhole(value) && value > 0 && value <= MAX_IMAGE_SIDE_PIXELS
const hasImageFields = having({
  type: (type) => IMAGE_TYPES.some((known) => known === type),
  base64: (text) =>
    isText(text) &&
    text.length <= MAX_PICTURE_CHARACTERS &&
    text.length % 4 === 0 &&
    BASE64.test(text),
  width: isSide,
  height: isSide,
})
const isScopePicture = having({
  path: isPath,
  kind: (kind) => kind === 'pass' || kind === 'pixels',
  image: isImage,
  caption: optional(isWord),
})

export function isImage(value: unknown): value is Image {
  if (!hasImageFields(value)) return false
  const { type, base64 } = value as Image
  return SIGNATURES[type].test(atob(base64.slice(0, SIGNATURE_CHARACTERS)))
}

/** Keeps fields that it doesn't know. `onLoss` is called for each part that is left out. */
export function readPictures(saved: unknown, onLoss: () => void): Pictures | undefined {
  if (saved === undefined) return undefined
  if (!isObject(saved)) return void onLoss()
  let roomCharacters = MAX_PICTURE_CHARACTERS
  const fits = ({ base64 }: Image) => {
    if (base64.length > roomCharacters) return false
    roomCharacters -= base64.length
    return true
  }
  const soundOf = <Item>(list: unknown, most: number, isSound: Check): Item[] => {
    const all = Array.isArray(list) ? list : list === undefined ? [] : [null]
    const sound = all.slice(0, most).filter(isSound)
    if (sound.length < all.length) onLoss()
    return sound
  }
  const page = isImage(saved.page) && fits(saved.page) ? saved.page : undefined
  if (!page && saved.page !== undefined) onLoss()
  const scopes = soundOf<ScopePicture>(
    saved.scopes,
    MAX_SCOPE_PICTURES,
    (each) => isScopePicture(each) && fits((each as ScopePicture).image),
  )
  return { ...saved, page, scopes, notes: soundOf(saved.notes, MAX_PICTURE_NOTES, isWord) }
}
