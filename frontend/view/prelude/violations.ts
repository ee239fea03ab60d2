import { report } from './host';

/** What libraries compile to learn whether they may, before they go on without. zod, in every SDK view, is one. */
const FEATURE_TEST = /^\s*(return\s+(this|true|\d+)\s*;?\s*)?$/;

export function reportViolations(): void {
  let featureTests = 0;
  addEventListener(
    'securitypolicyviolation',
    ({ effectiveDirective, blockedURI }) => {
      if (blockedURI === 'eval' && featureTests > 0) featureTests -= 1;
      else reportBlocked(effectiveDirective, blockedURI);
    },
    true,
  );

  window.Function = watchFailures(Function, (error, source) => {
    const code = source.at(-1) ?? '';
    if (error instanceof EvalError && typeof code === 'string' && FEATURE_TEST.test(code)) featureTests += 1;
  });
  // Keeps `f.constructor === Function` true.
  Function.prototype.constructor = Function;

  // WebKit raises no violation for WebAssembly, and loaders tend to catch the error.
  const compilers = window.WebAssembly as unknown as Record<string, object | undefined> | undefined;
  for (const name of ['Module', 'compile', 'compileStreaming', 'instantiate', 'instantiateStreaming']) {
    if (!compilers?.[name]) continue;
    compilers[name] = watchFailures(compilers[name], (error) => {
      if (error instanceof Error && error.message.includes('unsafe-eval')) reportBlocked('script-src', 'wasm-eval');
    });
  }
}

function reportBlocked(directive: string, address: string): void {
  // The host needs only the origin, and a tile map would otherwise make hundreds of reports.
  const url = /^(blob|data)(?=:)|^[a-z][\w+.-]*:\/\/[^/?#]*/i.exec(address)?.[0] ?? address;
  report('blocked', { directive, url });
}

/** The same function or class, except that `failed` sees what it throws or rejects with. */
function watchFailures<T extends object>(original: T, failed: (error: unknown, parameters: unknown[]) => void): T {
  function watch(parameters: unknown[], run: () => object): object {
    function rethrow(error: unknown): never {
      failed(error, parameters);
      throw error;
    }
    try {
      const result = run();
      return result instanceof Promise ? result.catch(rethrow) : result;
    } catch (error) {
      return rethrow(error);
    }
  }
  return new Proxy(original, {
    apply: (target, self, parameters) =>
      watch(parameters, () => Reflect.apply(target as () => object, self, parameters)),
    construct: (target, parameters, newTarget) =>
      watch(parameters, () => Reflect.construct(target as new () => object, parameters, newTarget)),
  });
}
