<!-- The session bus and the accessibility bus in one. It can start no service, so nothing outlives it. -->
<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <auth>EXTERNAL</auth>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true" />
    <allow eavesdrop="true" />
    <allow own="*" />
  </policy>
  <limit name="auth_timeout">240000</limit>
  <limit name="max_replies_per_connection">50000</limit>
  <limit name="max_match_rules_per_connection">50000</limit>
</busconfig>
