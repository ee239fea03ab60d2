# The stable suite's expected failures. docs/servers.md gives the reasons.
client:
  - auth/client-credentials-jwt
  - auth/client-credentials-basic
  - auth/cross-app-access-complete-flow
  - auth/2025-03-26-oauth-metadata-backcompat
