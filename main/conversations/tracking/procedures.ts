export const trackingRoutes = {};
