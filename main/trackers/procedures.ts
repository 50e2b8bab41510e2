export const trackerRoutes = {};
