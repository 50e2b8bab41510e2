export const triageRoutes = {};
