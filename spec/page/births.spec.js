import { Births } from '../../lib/page/origins/births.js'
import { originsOf } from '../../lib/page/origins/origins.js'

/** As an engine is, once the setters are in place. */
function loadEngine() {
  class Emitter {}
  class Object3D extends Emitter {
    constructor() {
      super()
      this.name = ''
      this.matrixWorldNeedsUpdate = false
      this.visible = true
    }
  }
  class Light extends Object3D {}
  return { Emitter, Object3D, Light }
}

const sharedNames = () => Object.getOwnPropertyNames(Object.getPrototypeOf({}))
const NAMES = sharedNames()
const madeBy = (thing) => originsOf([thing])?.[0].callers.map(({ functionName }) => functionName)
let births
beforeEach(() => (births = new Births()))
afterEach(() => {
  births.undo()
  expect(sharedNames()).toEqual(NAMES)
})

test('an object gets its stack, and is as it would have been', () => {
  const { Object3D } = loadEngine()
  const makeSea = () => new Object3D()
  const sea = makeSea()
  expect(madeBy(sea).join()).toContain('makeSea')
  expect(JSON.stringify(sea)).toBe('{"name":"","matrixWorldNeedsUpdate":false,"visible":true}')
  const copy = Object.assign({}, sea)
  expect([copy, madeBy(copy)]).toEqual([{ ...sea }, undefined])
  for (const name of ['id', 'uid', 'uuid', 'isObject3D', 'isMaterial'])
    expect(name in {}).toBe(false)
})

test('a flood of one class is sampled, and leaves the others their stacks', async () => {
  const { Object3D, Light } = loadEngine()
  jest.spyOn(performance, 'now').mockReturnValue(0)
  const crowd = Array.from({ length: 5000 }, () => new Object3D())
  expect(crowd.filter(madeBy)).toHaveLength(500)
  expect(madeBy(new Light())).toBeDefined()
  jest.restoreAllMocks()
  await new Promise((resolve) => setTimeout(resolve, 20))
  const later = Array.from({ length: 32 }, () => new Object3D())
  expect(later.some(madeBy)).toBe(true)
  expect(Reflect.ownKeys(Object3D.prototype)).toEqual(['constructor'])
})

test('once the page has loaded, only the classes of its own engine are followed', () => {
  const { Emitter, Object3D } = loadEngine()
  new Object3D()
  births.afterLoading()
  expect(
    ['matrixWorldNeedsUpdate', 'reservedDataStore', 'needsSwap'].map((name) => name in {}),
  ).toEqual([false, false, true])
  expect(madeBy(new Object3D())).toBeDefined()
  births.undo()
  expect(Reflect.ownKeys(Emitter.prototype)).toEqual(['constructor'])
})
