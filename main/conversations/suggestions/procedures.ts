export const offerRoutes = {};
