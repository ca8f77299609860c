// Finds the property names that the browser bundles may shorten, which saves a tenth of their size.
// A name qualifies only if the type checker ties every use of it to a member of an internal class,
// or of an interface tagged @internal. So nothing public, saved or built in can be renamed.
import ts from 'typescript'

const PUBLIC_CLASS = /Profiler$/

function isInternalMember(declaration) {
  const owner = ts.isParameter(declaration) ? declaration.parent.parent : declaration.parent
  if (declaration.getSourceFile().isDeclarationFile) return false
  if (ts.isClassDeclaration(owner)) return !PUBLIC_CLASS.test(owner.name.text)
  return (
    ts.isInterfaceDeclaration(owner) &&
    ts.getJSDocTags(owner).some(({ tagName }) => tagName.text === 'internal')
  )
}

export function internalNames(program) {
  const checker = program.getTypeChecker()
  const candidates = new Set()
  const reserved = new Set()
  const note = (name, type) => {
    const declarations = type && checker.getNonNullableType(type).getProperty(name)?.declarations
    ;(declarations?.length && declarations.every(isInternalMember) ? candidates : reserved).add(
      name,
    )
  }
  const visit = (node) => {
    if (ts.isPropertyAccessExpression(node) && ts.isIdentifier(node.name)) {
      note(node.name.text, checker.getTypeAtLocation(node.expression))
    } else if (ts.isObjectLiteralExpression(node)) {
      for (const { name } of node.properties)
        if (name?.text) note(name.text, checker.getContextualType(node))
    } else if (ts.isObjectBindingPattern(node)) {
      for (const { propertyName, name, dotDotDotToken } of node.elements) {
        if (!dotDotDotToken) note((propertyName ?? name).text, checker.getTypeAtLocation(node))
      }
    } else if (ts.isElementAccessExpression(node)) {
      const key = checker.getTypeAtLocation(node.argumentExpression)
      for (const option of key.isUnion() ? key.types : [key]) reserved.add(option.value)
    } else if (ts.isStringLiteral(node)) {
      reserved.add(node.text)
    } else if (ts.isClassDeclaration(node)) {
      const implemented = node.heritageClauses?.flatMap(({ types }) => [...types]) ?? []
      for (const type of [node, ...implemented].map((each) => checker.getTypeAtLocation(each))) {
        for (const { name } of type.getProperties()) if (!name.includes('#')) note(name, type)
      }
    }
    ts.forEachChild(node, visit)
  }
  for (const file of program.getSourceFiles()) if (!file.isDeclarationFile) visit(file)
  return [...candidates].filter((name) => !reserved.has(name))
}
