/** The structured results of `analyze_sales` and `sales.breakdown`. */

export interface Totals {
  revenue: number;
  orders: number;
}

export interface Comparison {
  current: Totals;
  previous: Totals;
}

export interface Interval extends Comparison {
  label: string;
  title: string;
  from: string;
  to: string;
}

export interface RegionReport extends Comparison {
  region: string;
  title: string;
  intervals: Interval[];
  summary: string;
}

export interface Dashboard {
  year: number;
  region: string;
  period: string;
  periodTitle: string;
  periods: string[];
  reports: RegionReport[];
}

export interface Breakdown {
  products: (Comparison & { product: string })[];
  summary: string;
}
