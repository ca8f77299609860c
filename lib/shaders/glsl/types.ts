// GLSL's types, as far as it takes to copy a value and to tell overloads apart.

import { type Component, joined, repeated, type Scalar } from '../program.js'

const SCALARS: Record<string, Scalar> = { '': 'float', i: 'int', u: 'uint', b: 'bool' }
const VECTOR = /^([iub]?)vec(\d)$/
const MATRIX = /^mat(\d)(?:x(\d))?$/
const GIVES_FLOAT = /^(length|distance|dot|determinant)$/
/** These give the type of their widest argument. Any other's result is taken as unknown. */
const GIVES_WIDEST =
  /^(a?(sin|cos|tan)h?|pow|exp2?|log2?|sqrt|inversesqrt|abs|sign|floor|ceil|round|trunc|fract|mod|min|max|clamp|mix|step|smoothstep|normalize|cross|reflect|refract|dFd[xy]|fwidth|radians|degrees)$/

export interface Type {
  name: string
  /** Of an array. NaN if it is unknown. */
  count?: number
}

/** Undefined stands for a type that is unknown. */
export class Types {
  readonly #structs = new Map<string, Map<string, Type>>()

  addStruct(name: string, members: Map<string, Type>): void {
    this.#structs.set(name, members)
  }

  isType(name: string): boolean {
    return this.#structs.has(name) || shapeOf(name) !== undefined
  }

  componentsOf(type: Type | undefined): Component[] | null {
    if (!type) return null
    const { name, count } = type
    if (count !== undefined) return repeated(count, this.componentsOf({ name }))
    const members = this.#structs.get(name)
    if (members)
      return joined([...members].map(([field, each]) => [`.${field}`, this.componentsOf(each)]))
    const { scalar, sizes } = shapeOf(name) ?? {}
    if (!scalar) return /sampler/.test(name) ? [] : null
    return sizes!.reduceRight<Component[] | null>(
      (inner, size) => repeated(size, inner),
      [{ path: '', scalar }],
    )
  }

  memberOf(type: Type | undefined, field: string): Type | undefined {
    const scalar = type && shapeOf(type.name)?.scalar
    return scalar ? vectorOf(scalar, field.length) : this.#structs.get(type?.name ?? '')?.get(field)
  }
}

export function elementOf(type: Type | undefined): Type | undefined {
  if (type?.count !== undefined) return { name: type.name }
  const shape = type && shapeOf(type.name)
  return shape && vectorOf(shape.scalar, shape.sizes[1] ?? 1)
}

/** Undefined unless it is one number. */
export function scalarOf(type: Type | undefined): Scalar | undefined {
  const shape = type && type.count === undefined ? shapeOf(type.name) : undefined
  return shape?.sizes.length === 0 ? shape.scalar : undefined
}

export function widthOf(type: Type | undefined): number {
  return (type && shapeOf(type.name)?.sizes.reduce((product, size) => product * size, 1)) ?? 2
}

export function resultOfOperator(
  operator: string,
  left: Type | undefined,
  right: Type | undefined,
): Type | undefined {
  if (operator === ',') return right
  if (/^([<>=!]=|[<>]|&&|\|\||\^\^)$/.test(operator)) return { name: 'bool' }
  const vector = [left, right].find((type) => VECTOR.test(type?.name ?? ''))
  return left && right ? (vector ?? widest([left, right])) : undefined
}

export function resultOfBuiltIn(name: string, values: (Type | undefined)[]): Type | undefined {
  if (GIVES_FLOAT.test(name)) return { name: 'float' }
  if (/^tex(ture(?!Size)|el)/.test(name) && /^sampler(?!.*Shadow)/.test(values[0]?.name ?? ''))
    return { name: 'vec4' }
  return GIVES_WIDEST.test(name) && values.every(Boolean) ? widest(values as Type[]) : undefined
}

function widest(types: Type[]): Type {
  return types.reduce((a, b) => (widthOf(b) > widthOf(a) ? b : a))
}

function shapeOf(name: string): { scalar: Scalar; sizes: number[] } | undefined {
  if (/^(float|u?int|bool)$/.test(name)) return { scalar: name as Scalar, sizes: [] }
  const [, prefix, size] = VECTOR.exec(name) ?? []
  if (size) return { scalar: SCALARS[prefix], sizes: [Number(size)] }
  const [, columns, rows = columns] = MATRIX.exec(name) ?? []
  return columns ? { scalar: 'float', sizes: [Number(columns), Number(rows)] } : undefined
}

function vectorOf(scalar: Scalar, size: number): Type {
  return { name: size === 1 ? scalar : `${scalar === 'float' ? '' : scalar[0]}vec${size}` }
}
