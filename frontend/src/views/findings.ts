import type { Finding } from '../host/bindings';
import { formatBytes, t } from '../i18n';

/** The finding as a plain sentence. */
export function describe(finding: Finding): string {
  switch (finding.code) {
    case 'wrong-mime-type':
      return finding.found === null ? t('finding.no-mime-type') : t('finding.wrong-mime-type', { found: finding.found });
    case 'too-large':
      return t('finding.too-large', { size: formatBytes(finding.bytes), limit: formatBytes(finding.limit) });
    case 'storage-full':
      return t('finding.storage-full', { limit: formatBytes(finding.limit) });
    case 'no-handshake':
      return t(`finding.no-handshake.${finding.step}`);
    case 'outdated':
      return t(`finding.outdated.${finding.form}`);
    case 'origin-blocked': {
      const { origin, field } = finding;
      return field === null ? t('finding.origin-undeclarable', { origin }) : t('finding.origin-blocked', { origin, field });
    }
    default:
      return t(`finding.${finding.code}`, finding);
  }
}
