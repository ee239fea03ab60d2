import { parseTemplate } from 'url-template';

/** The variables of a URI template. Those of its query may be left out. */
export function variablesOf(template: string): { name: string; required: boolean }[] {
  const variables = [...template.matchAll(/\{([+#./;?&]?)([^{}]+)\}/g)].flatMap(([, operator, names]) =>
    names.split(',').map((name) => ({ name: name.replace(/\*$|:\d+$/, ''), required: operator !== '?' && operator !== '&' })),
  );
  return [...new Map(variables.map((variable) => [variable.name, variable])).values()];
}

export function expand(template: string, values: Record<string, string>): string {
  return parseTemplate(template).expand(values);
}
