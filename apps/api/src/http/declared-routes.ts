import type { Type } from '@nestjs/common';
import { MODULE_METADATA, PATH_METADATA } from '@nestjs/common/constants.js';
import { routeOf, type DeclaredRoute } from './route.js';

const listed = (module: Type, key: string) => (Reflect.getMetadata(key, module) ?? []) as Type[];

const controllersOf = (module: Type): Type[] => [
  ...listed(module, MODULE_METADATA.CONTROLLERS),
  ...listed(module, MODULE_METADATA.IMPORTS).flatMap(controllersOf),
];

/** The routes of a module and its imports, without starting it. It refuses a handler that says nothing of its roles. */
export function declaredRoutes(module: Type): DeclaredRoute[] {
  return [...new Set(controllersOf(module))].flatMap((controller) =>
    Object.entries(Object.getOwnPropertyDescriptors(controller.prototype)).flatMap(([name, descriptor]) => {
      const handler: unknown = descriptor.value;
      if (name === 'constructor' || typeof handler !== 'function' || !Reflect.hasMetadata(PATH_METADATA, handler))
        return [];
      const route = routeOf(handler);
      if (!route) throw new Error(`${controller.name}.${name} must be declared with @Route`);
      return route;
    }),
  );
}
