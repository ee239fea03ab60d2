// ARIA's roles, and the numbers of the AT-SPI roles (atspi-constants.h) under which each can appear.
// WebKit also says which ARIA role it computed, and that settles it. GTK's controls get the first that fits.

const LANDMARK = 110;
const TEXT = 61;
const UNKNOWN = 67;

export const ROLES = {
  alert: [101, 2],
  dialog: [16, 19],
  alertdialog: [2, 16, 101],
  article: [109],
  blockquote: [105],
  button: [43, 62, 129, 11, UNKNOWN],
  cell: [56],
  checkbox: [7],
  columnheader: [10, 57],
  combobox: [11, 79],
  definition: [123, 108],
  document: [95, 82],
  group: [39, 99, UNKNOWN],
  figure: [39],
  generic: [85, 116, 20],
  code: [116, 85],
  gridcell: [56],
  heading: [83],
  img: [27],
  label: [29],
  link: [88],
  list: [31, 121],
  listitem: [32],
  listbox: [98],
  log: [111],
  menu: [33, 41],
  menuitem: [35],
  menuitemcheckbox: [8],
  menuitemradio: [45],
  meter: [103],
  note: [97],
  option: [32, 35],
  paragraph: [73],
  progressbar: [42],
  radio: [44],
  radiogroup: [39, 99, UNKNOWN],
  row: [90],
  rowheader: [47, 58],
  textbox: [79, TEXT, 40],
  searchbox: [79],
  separator: [50],
  slider: [51],
  spinbutton: [52],
  status: [54],
  switch: [62],
  tab: [37],
  table: [55],
  grid: [55],
  tablist: [38],
  tabpanel: [49],
  term: [122],
  timer: [115],
  toolbar: [63],
  tooltip: [64],
  tree: [65],
  treeitem: [91],
  window: [23, 69],
  region: [LANDMARK],
  banner: [LANDMARK, 71],
  complementary: [LANDMARK],
  contentinfo: [LANDMARK, 72],
  form: [LANDMARK, 87],
  main: [LANDMARK],
  navigation: [LANDMARK],
  search: [LANDMARK],
};

const ROLES_OF_TAGS = { select: 'combobox', summary: 'button' };

export function ariaRole(number, { tag, toolkit, 'computed-role': computed, 'xml-roles': given }) {
  if (!given && ROLES_OF_TAGS[tag]) return ROLES_OF_TAGS[tag];
  // Otherwise a list's marker would pass for a text box.
  if (toolkit === 'WebKitGTK' && !tag && number === TEXT) return 'generic';
  if (computed) return computed === 'image' ? 'img' : computed;
  return Object.keys(ROLES).find((role) => number !== UNKNOWN && ROLES[role].includes(number)) ?? 'generic';
}

export function roleNumbers(roles) {
  return roles.flatMap((role) => {
    if (!ROLES[role]) throw new Error(`tests/support/roles.js does not know the role "${role}"`);
    return ROLES[role];
  });
}

/** The bits of an AT-SPI state set. */
export const STATES = {
  active: 1,
  busy: 3,
  checked: 4,
  defunct: 6,
  editable: 7,
  enabled: 8,
  expanded: 10,
  focusable: 11,
  focused: 12,
  modal: 16,
  multiline: 17,
  pressed: 20,
  selected: 23,
  showing: 25,
  visible: 30,
  required: 33,
  invalid: 36,
  readonly: 43,
};
