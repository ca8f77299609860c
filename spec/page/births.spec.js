import { readdirSync, readFileSync } from 'node:fs'
import { BIRTHMARKS } from '../../lib/page/origins/birthmarks.js'
import { Births } from '../../lib/page/origins/births.js'
import { originsOf } from '../../lib/page/origins/origins.js'
import { ROOT } from '../support/cli.js'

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
  for (const name of ['id', 'uid', 'uuid', 'isObject3D', 'internalState'])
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
  expect(Array.from({ length: 32 }, () => new Object3D()).some(madeBy)).toBe(true)
})

test("a draft that takes only plain assignments, as Immer's, still gets its value", () => {
  const state = {}
  const draft = new Proxy(state, {
    set(target, key, value) {
      const setter = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(target), key)?.set
      return setter ? (setter.call(draft, value), true) : Reflect.set(target, key, value)
    },
    defineProperty() {
      throw new Error('not on a draft')
    },
  })
  draft.ignoreDestroy = true
  expect([state, 'ignoreDestroy' in {}]).toEqual([{ ignoreDestroy: true }, true])
})

test('once the page has loaded, only the classes of its own engine are followed', () => {
  const { Emitter, Object3D } = loadEngine()
  new Object3D()
  births.afterLoading()
  expect(
    ['matrixWorldNeedsUpdate', 'reservedDataStore', 'stencilFuncMask'].map((name) => name in {}),
  ).toEqual([false, false, true])
  expect(madeBy(new Object3D())).toBeDefined()
  births.undo()
  expect(Reflect.ownKeys(Emitter.prototype)).toEqual(['constructor'])
})

test('no adapter knows a thing by a field that every object then seems to have', () => {
  const folder = `${ROOT}/lib/page/engines`
  const source = readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => readFileSync(`${folder}/${file}`, 'utf8'))
    .join()
  const fields = Object.values(BIRTHMARKS).flatMap(Object.keys)
  expect(fields.filter((field) => source.includes(`'${field}' in `))).toEqual([])
})
