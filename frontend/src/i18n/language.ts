/** What the system's locale means for the window. */

export type Language = 'en' | 'zh-Hans';

const RIGHT_TO_LEFT = new Set(['Adlm', 'Arab', 'Hebr', 'Nkoo', 'Rohg', 'Syrc', 'Thaa']);

/** Under the POSIX locale, WebKit reports a language that `Intl` refuses. */
export function localeFrom(reported: string): string {
  try {
    return Intl.getCanonicalLocales(reported)[0];
  } catch {
    return 'en-US';
  }
}

export function languageOf(locale: string): Language {
  const { language, script } = new Intl.Locale(locale).maximize();
  return language === 'zh' && script === 'Hans' ? 'zh-Hans' : 'en';
}

export function directionOf(locale: string): 'ltr' | 'rtl' {
  return RIGHT_TO_LEFT.has(new Intl.Locale(locale).maximize().script ?? '') ? 'rtl' : 'ltr';
}
